"""The teaching side of the course: grading, feedback and the student edition."""

import sys

# jsonschema takes three seconds to import this if it can, for a format that no notebook has.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
