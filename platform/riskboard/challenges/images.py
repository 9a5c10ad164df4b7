"""Organisers' logos, banners and pictures. Each is drawn anew, so that no metadata or hidden content is served."""

import io

from PIL import Image as Pillow
from PIL import ImageOps

from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser
from riskboard.challenges.content import remove_content, save_content
from riskboard.challenges.models import Challenge, Image
from riskboard.support import storage
from scoring.refusal import FieldRefusal

IMAGE_BYTES = 10_000_000
MOST_PIXELS = 40_000_000
LONGEST_SIDE = {Image.Place.LOGO.value: 480, Image.Place.BANNER.value: 2000, Image.Place.PAGES.value: 2000}
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def add_image(challenge: Challenge, by: User | None, place: str, title: str, data: bytes) -> Image:
    """A logo or a banner replaces the one before."""
    content_type, drawn = _redrawn(data, LONGEST_SIDE[place])
    file = storage.store("images", drawn)
    image = Image(challenge=challenge, place=place, title=title, file=file, content_type=content_type)
    with as_organiser(challenge, by):
        for earlier in challenge.images.filter(place=place).exclude(place=Image.Place.PAGES):
            remove_content(earlier, by)
        save_content(image, by)
    return image


def _redrawn(data: bytes, longest_side: int) -> tuple[str, bytes]:
    try:
        source = Pillow.open(io.BytesIO(data), formats=FORMATS)
        if source.width * source.height > MOST_PIXELS:
            raise Pillow.DecompressionBombError
        upright = ImageOps.exif_transpose(source)
        if upright.mode == "I;16":  # as scanners export; converting would clip it to white
            upright = upright.point(lambda value: value / 257)
        is_photo = source.format != "PNG" and not source.has_transparency_data
        picture = upright.convert("RGB" if is_photo else "RGBA")
    except Pillow.DecompressionBombError:
        cause = f"The image has over {MOST_PIXELS // 1_000_000} million pixels. Scale it down."
        raise FieldRefusal({"file": [cause]}) from None
    except (OSError, SyntaxError, ValueError):
        cause = "This is not a whole PNG, JPEG, WebP or GIF image. Export an SVG or a PDF as PNG."
        raise FieldRefusal({"file": [cause]}) from None
    picture.thumbnail((longest_side, longest_side))
    picture.info, drawn = {}, io.BytesIO()
    picture.save(drawn, "JPEG" if is_photo else "PNG", quality=88)
    return "image/jpeg" if is_photo else "image/png", drawn.getvalue()
