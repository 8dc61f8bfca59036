"""A published image is upright and has no metadata."""

import io

import pikepdf
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from support import run_command, run_failing_command, write_test_file
from tinkerpress.cli.common import open_site

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">{}</svg>'


def publish_image(name, data):
    write_test_file("campaign.toml", "")
    write_test_file(f"pages/{name}", data)
    write_test_file("pages/a.md", f"![a]({name}) ![again]({name})")
    ((url, data),) = open_site(None).pages.images.items()
    return url, data


def encode_image(image, image_format, **options):
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


@pytest.mark.parametrize("image_format", ["jpeg", "png", "webp", "gif"])
@pytest.mark.parametrize("is_rotated", [False, True])
def test_metadata_is_removed(image_format, is_rotated):
    image = Image.new("RGB", (60, 30), "white")
    image.paste("black", (0, 0, 30, 30))
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x010E], exif[0x0112] = "MARKER", 6 if is_rotated else 1
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    text.add_text("Comment", "MARKER")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    metadata = {"exif": exif, "xmp": b"MARKER", "comment": b"MARKER", "icc_profile": profile}
    url, data = publish_image(
        f"a.{image_format}", encode_image(image, image_format, pnginfo=text, **metadata) + b"MARKER"
    )
    output = Image.open(io.BytesIO(data))
    assert b"MARKER" not in data and not output.getexif() and not output.info.get("icc_profile")
    assert output.format == image_format.upper() and url.endswith(
        image_format.replace("jpeg", "jpg")
    )
    assert output.size == ((30, 60) if is_rotated and image_format != "gif" else (60, 30))
    grey = output.convert("L")
    assert grey.getpixel((2, 2)) < 20 and grey.getpixel((grey.width - 2, grey.height - 2)) > 235


def test_unchanged_image_is_decoded_once(monkeypatch):
    photo = encode_image(Image.effect_noise((40, 40), 50), "jpeg")
    first = publish_image("a.jpg", photo)
    monkeypatch.delattr(Image, "open")
    assert publish_image("b.jpg", photo) == first


@pytest.mark.parametrize("image_format", ["gif", "webp", "png"])
def test_animation_keeps_its_frames(image_format):
    first, second = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    animation = encode_image(
        first, image_format, save_all=True, append_images=[second], comment=b"MARKER"
    )
    _, data = publish_image(f"a.{image_format}", animation)
    assert Image.open(io.BytesIO(data)).n_frames == 2 and b"MARKER" not in data


def test_svg_keeps_only_its_drawing():
    elements = (
        "<!-- MARKER --><title>MARKER</title><metadata>MARKER</metadata><script>MARKER</script>"
        '<g style="display:none"><text>MARKER</text></g><foreignObject>MARKER</foreignObject>'
        '<a x:href="javascript:MARKER"><rect id="r" width="9" onload="MARKER" fill="url(#g)"/></a>'
        '<use x:href="#r"/><use href="MARKER.svg#r"/><set attributeName="href" to="MARKER"/>'
        "<text>Old <tspan>Mill</tspan> Lane</text>"
    )
    url, data = publish_image("a.svg", SVG.format(elements))
    assert url.endswith(".svg") and b"MARKER" not in data
    assert b'<rect id="r" width="9" fill="url(#g)" /></g><use href="#r" />' in data
    assert b"Old <tspan>Mill</tspan> Lane" in data


@pytest.mark.parametrize(
    "element",
    [
        '<image href="other.png"/>',
        "<style>@import 'other.css';</style>",
        '<rect fill="url(other.svg#a)"/>',
        '<g id="a"><use href="#a"/></g>',
        "<rect",
    ],
)
def test_svg_with_external_or_invalid_content_is_an_error(element):
    write_test_file("campaign.toml", "")
    write_test_file("pages/a.svg", SVG.format(element))
    write_test_file("pages/a.md", "![a](a.svg)")
    assert "Export it as a PNG." in run_failing_command("check")


@pytest.mark.parametrize(
    ("size", "output"), [((4000, 3000), (2560, 1920)), ((800, 6000), (800, 6000))]
)
def test_large_image_is_scaled_down(size, output):
    _, data = publish_image("a.jpg", encode_image(Image.new("RGB", size), "jpeg"))
    assert Image.open(io.BytesIO(data)).size == output


@pytest.mark.slow
def test_book_image_is_scaled_and_linked_image_is_not():
    write_test_file("campaign.toml", 'systems = ["riveted"]')
    write_test_file("pages/map.jpg", encode_image(Image.new("RGB", (3000, 2000)), "jpeg"))
    write_test_file("pages/a.md", "[![The map](map.jpg)](map.jpg)")
    site_images = open_site(None).pages.images.values()
    assert sorted(Image.open(io.BytesIO(data)).width for data in site_images) == [2560, 3000]
    run_command("book -o book.pdf")
    with pikepdf.open("book.pdf") as book:
        streams = (item for item in book.objects if isinstance(item, pikepdf.Stream))
        assert [item.Width for item in streams if "/Width" in item] == [1800]


def test_palette_png_keeps_its_mode_and_transparency():
    source = encode_image(Image.new("P", (8, 8)), "png", transparency=0)
    output = Image.open(io.BytesIO(publish_image("a.png", source)[1]))
    assert output.mode == "P" and output.convert("RGBA").getpixel((0, 0))[3] == 0
