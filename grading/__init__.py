"""The teaching side of the course: grading, feedback and the student edition."""

import sys

# jsonschema imports these if it can, for formats that no notebook has. That takes up to 3 seconds.
for _name in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
    sys.modules.setdefault(_name, None)  # type: ignore[arg-type]
