"""Prepare a campaign's images for publication: upright, scaled down and without metadata.

Cameras and editors add a location, a caption and a thumbnail, so every image is re-encoded.
"""

import io
import warnings
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

lazy from PIL import Image, ImageCms, ImageOps, ImageSequence

from tinkerpress import cache
from tinkerpress.errors import create_error
from tinkerpress.formats.files import read_bytes

lazy from .svg import sanitize_svg

_MAX_MEGABYTES, _MAX_MEGAPIXELS = 25, 50
_QUALITY = 88
# Pixels on the longer side: a large monitor's width, and about 270 dpi across a printed page.
MAX_SCREEN_PIXELS, MAX_PRINT_PIXELS = 2560, 1800
_SUFFIX_BY_SIGNATURE = {b"\x89P": "png", b"\xff\xd8": "jpg", b"RI": "webp", b"GI": "gif"}


class EncodedImage(NamedTuple):
    # Relative to the site root. It is a content hash, so it does not reveal the file name.
    url: str
    data: bytes


def _convert_to_srgb(image: Image.Image) -> Image.Image:
    """Return `image` in mode RGB or RGBA, converted to sRGB if it has a colour profile."""
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        srgb = ImageCms.createProfile("sRGB")
        try:
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
            return converted or image
        except ImageCms.PyCMSError:
            pass  # Browsers also ignore an invalid profile.
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)
    return image.convert(mode)


def _compute_scaled_side(image: Image.Image, max_side: int | None) -> int | None:
    """Return the length to scale the longer side of `image` to, or None if it is small enough."""
    short, long = sorted(image.size)
    # An elongated image, such as a timeline, is scrolled, so its short side must stay legible.
    side = (max_side or long) * max(long, 2 * short) // (2 * short)
    return side if side < long else None


def _encode_still(image: Image.Image, image_format: str, side: int | None) -> bytes:
    """Return `image` upright, in `image_format`, and at most `side` pixels on each side."""
    if side:
        image.draft(None, (side, side))
    ImageOps.exif_transpose(image, in_place=True)
    # An unscaled palette or greyscale PNG is several times smaller in its own mode.
    if side or image_format != "PNG" or image.mode not in ("1", "L", "LA", "P"):
        image = _convert_to_srgb(image)
        image.info = {}
    if side:
        image.thumbnail((side, side))
    image.info = {key: value for key, value in image.info.items() if key == "transparency"}
    output = io.BytesIO()
    image.save(output, image_format, quality=_QUALITY)
    return output.getvalue()


def _encode_animation(image: Image.Image, image_format: str) -> bytes:
    """Return only the frames of `image` and their timing, in `image_format`."""
    frames, durations, output = [], [], io.BytesIO()
    options: dict[str, Any] = {"loop": image.info["loop"]} if "loop" in image.info else {}
    for frame in ImageSequence.Iterator(image):
        frames.append(frame.convert("RGBA"))
        durations.append(frame.info.get("duration", 100))
        frames[-1].info = {}
    # The disposal method "restore to background" is 2 in a GIF and 1 in a PNG.
    options |= {"duration": durations, "disposal": 1 if image_format == "PNG" else 2}
    frames[0].save(
        output, image_format, save_all=True, append_images=frames[1:], quality=_QUALITY, **options
    )
    return output.getvalue()


def _sanitize_raster(data: bytes, path: Path, max_side: int | None) -> bytes:
    """Return the image `data`, read from `path`, scaled down and without metadata."""
    too_large = create_error(
        f"The image is over {_MAX_MEGAPIXELS} megapixels.", "Scale it down.", path
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF")) as image,
        ):
            # A phone's JPEG may hold further images, such as a depth map. Pillow calls it MPO.
            image_format = "JPEG" if image.format == "MPO" else str(image.format)
            frame_count = 1 if image_format == "JPEG" else getattr(image, "n_frames", 1)
            if image.width * image.height * frame_count > _MAX_MEGAPIXELS * 10**6:
                raise too_large
            side = _compute_scaled_side(image, max_side)
            if frame_count > 1 and not side:
                return _encode_animation(image, image_format)
            return _encode_still(image, image_format, side)
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError, SyntaxError, ValueError, EOFError:
        message = "This file is not a complete PNG, JPEG, WebP, GIF or SVG image."
        raise create_error(message, "Save it in one of those formats.", path) from None


def read_image(path: Path, max_side: int | None = None) -> EncodedImage:
    """Return the sanitized image in `path`, scaled down to about `max_side` pixels a side."""
    source = read_bytes(path, _MAX_MEGABYTES)
    if path.suffix.lower() == ".svg":
        data = sanitize_svg(source, path)
    else:
        # Encoding a large image takes seconds, so the result is cached between runs.
        key = cache.create_key((Path(__file__),), max_side, source)
        data = cache.get_or_compute(key, lambda: _sanitize_raster(source, path, max_side))
    suffix = _SUFFIX_BY_SIGNATURE.get(data[:2], "svg")
    return EncodedImage(f"pictures/{sha256(data).hexdigest()[:16]}.{suffix}", data)
