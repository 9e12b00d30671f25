"""Pictures in written answers, drawn anew so that nothing but their pixels is passed on."""

import base64
import io
import warnings

from PIL import Image, ImageOps

MOST_PIXELS = 110_000_000  # Above a phone's largest photo, for a JPEG, which is read scaled down.
LONGEST_SIDE = 1600
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")
_MOST_DECODED = 50_000_000


def redrawn(data: bytes) -> str | None:
    """The picture as an upright JPEG in base64, or None if it is too large or no picture."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as original,
        ):
            pixels = original.width * original.height
            original.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            if pixels > MOST_PIXELS or original.width * original.height > _MOST_DECODED:
                return None
            picture = ImageOps.exif_transpose(original).convert("RGBA")
    except Exception:  # Pillow's decoders have no common error.
        return None
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper = Image.new("RGB", picture.size, "white")  # A tablet's ink has no background.
    paper.paste(picture, mask=picture)
    jpeg = io.BytesIO()
    paper.save(jpeg, "JPEG", quality=80)
    return base64.b64encode(jpeg.getvalue()).decode()
