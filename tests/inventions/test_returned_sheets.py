"""Fillable sheets that players fill in and return."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pikepdf
import pypdf
import pytest
from pdf_forms import VIEWERS, fill_with_pdfium, get_inherited, read_widgets
from support import read_pdf_pages, run_command, run_failing_command, write_test_file
from tinkerpress import cache
from tinkerpress.campaign.loader import load_campaign
from tinkerpress.engine.projects import Progress
from tinkerpress.errors import UserError
from tinkerpress.inventions.catalogue import GmRecord, Invention
from tinkerpress.inventions.sheet_fields import read_sheet_values
from tinkerpress.pdf import layouts
from tinkerpress.systems import BUILTIN_SYSTEMS

TESTS = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_test_file("campaign.toml", 'inventions = ["back", "rows.csv"]\n')
    write_test_file("rows.csv", "")
    Path("back").mkdir()


def build_invention(name, system, *fields, **named_fields):
    about = BUILTIN_SYSTEMS[system].about
    names = {"system_name": about.name, "system_label": about.short_name}
    return Invention(name, system, *fields, **named_fields, **names)


def load_catalogue():
    return load_campaign(Path(), []).inventions


def load_text_records():
    """Return the records without their progress and raw fields, which test_projects.py covers."""
    return tuple(
        record._replace(
            invention=record.invention._replace(progress=Progress()),
            sheet_values=(),
            progress_remarks=(),
        )
        for record in load_catalogue().gm_records
    )


def list_public():
    return [(each.name, each.inventor, each.does) for each in load_catalogue().public]


def read_values(path):
    return list(read_sheet_values(Path(path).read_bytes(), BUILTIN_SYSTEMS).values())


def select(**values):
    """Return `values` keyed by selector, with each _ in a field's name replaced by a hyphen."""
    return {"." + name.replace("_", "-"): value for name, value in values.items()}


def create_sheet(path, options="", **values):
    """Create a GURPS player's sheet at `path`, filled with `values`."""
    run_command(f"sheets gurps --fillable --seed A -o blank.pdf {options}")
    shutil.move("blank.pdf", path)
    fill_with_pdfium(path, select(**values))


def merge_with_qpdf(paths, output):
    """qpdf renames a top-level field whose name is taken."""
    pikepdf.Job(["qpdf", "--empty", "--pages", *paths, "--", output]).run()


def merge_with_pypdf(paths, output):
    """pypdf keeps duplicate field names."""
    writer = pypdf.PdfWriter()
    for path in paths:
        writer.append(path)
    writer.write(output)


def detach_widgets(path):
    """Imitate a save in macOS Preview: each widget gets its field's entries and loses /Parent."""
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        for widget in (widget for page in pdf.pages for widget in page.get("/Annots", ())):
            for key in ("/T", "/FT", "/Ff", "/V"):
                if (value := get_inherited(widget, key)) is not None:
                    widget[key] = value
            if "/Parent" in widget:
                del widget.Parent
        pdf.save(path)


# For each system, the form's values and the attributes of the invention that they give.
SHEETS = {
    "mad-science": (
        select(concept="Fog + Tin", describe_2="fog", describe_10="flat", describe_1="Boils")
        | select(drawback_1="Very", drawback_2="loud"),
        {"ideas": ("Fog", "Tin"), "does": "Boils fog flat", "drawbacks": "Very loud"},
    ),
    "riveted": (
        select(function="Digs.", feature_1="Silent", feature_2="Floats", took_feature_2=True)
        | select(drawback_1="Hot", took_drawback_1=True, malfunction_1="Bursts"),
        {"does": "Digs.", "features": "Floats", "drawbacks": "Hot"},
    ),
    "gurps": (select(how="By steam.", price="$900"), {"does": "By steam.", "price": "$900"}),
    "d20": (select(price="350"), {"price": "350"}),
}


@pytest.mark.parametrize("fill", VIEWERS)
@pytest.mark.parametrize("system", SHEETS)
def test_filled_sheet_becomes_an_invention(system, fill):
    values, attributes = SHEETS[system]
    run_command(f"sheets {system} --fillable --count 2 --inventor Ada -o back/ada.pdf")
    fill("back/ada.pdf", select(name="Éther Łódź 鍵") | values)
    expected = (GmRecord(build_invention("Éther Łódź 鍵", system, "Ada", **attributes)),)
    assert load_text_records() == expected
    detach_widgets("back/ada.pdf")
    assert load_text_records() == expected


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--backs", "--backs --large-print"])
@pytest.mark.parametrize("system", SHEETS)
def test_every_field_is_flat_unique_and_readable(system, options):
    run_command(f"sheets {system} --fillable --count 2 {options} -o a.pdf")
    for path in Path().glob("*.pdf"):
        keys = Counter(name for page in read_widgets(path) for name, _, _ in page)
        repeated = {key for key, count in keys.items() if count != 2}
        assert repeated <= {"name", "inventor", "concept", "dc"}
        with pikepdf.open(path) as pdf:
            assert pdf.check_pdf_syntax() == []
            fields = pdf.Root.AcroForm.Fields
            assert len({str(field.T) for field in fields}) == len(fields) > 60
            for field in fields:
                assert "." not in str(field.T)
                field.V = "x"
                for widget in field.get("/Kids", [field]):
                    assert widget.objgen == field.objgen or "/T" not in widget
                    if field.FT == "/Btn":
                        (state,) = set(widget.AP.N.keys()) - {"/Off"}
                        widget.AS = pikepdf.Name(state)
            pdf.save("filled")
        # The service record that pads an odd page count is not part of the worksheet.
        expected = {key for key in keys if not key.startswith("use-")}
        assert [values.keys() for values in read_values("filled")] == [expected] * 2


def test_sheets_in_one_file_have_independent_fields():
    run_command("sheets riveted --fillable --count 2 -o a.pdf")
    fill_with_pdfium("a.pdf", {"_2.inventor": "Zoë Quill"})
    assert ["Zoë Quill" in page for page in read_pdf_pages("a.pdf")] == [False, True]


def test_separately_printed_files_share_no_field_name():
    run_command("sheets riveted --fillable -o a.pdf")
    run_command("sheets riveted --fillable --seed A --inventor Ada -o b.pdf")
    run_command("sheets riveted --fillable --seed A --inventor Bo -o c.pdf")
    names = [name for path in Path().glob("*.pdf") for name in pypdf.PdfReader(path).get_fields()]
    assert len(set(names)) == len(names) > 100


@pytest.mark.parametrize("fill", VIEWERS)
def test_choosing_a_radio_button_clears_the_others(fill):
    run_command("sheets gurps --fillable --skill 14 --price 2000 -o a.pdf")
    assert [key for key in read_values("a.pdf")[0] if key.startswith("is-")] == ["is-average"]
    fill("a.pdf", select(is_amazing=True, has_exists=True, attempt_2_1="14"))
    for _ in range(2):
        (values,) = read_values("a.pdf")
        assert [key for key in values if key.startswith("is-")] == ["is-amazing"]
        assert (values["has-exists"], values["attempt-2-1"]) == ("has-exists", "14")
        detach_widgets("a.pdf")


@pytest.mark.parametrize("is_detached", [False, True])
@pytest.mark.parametrize("merge", [merge_with_qpdf, merge_with_pypdf])
@pytest.mark.parametrize("version", ["current", "1.2.0"])
def test_merged_copies_of_one_blank_are_separate_inventions(version, merge, is_detached):
    for name in ("Kite", "Lamp"):
        if version == "current":
            create_sheet(f"{name}.pdf", "--backs")
        else:
            shutil.copy(TESTS / "version-1.2.0/returned/gurps.pdf", f"{name}.pdf")
        fill_with_pdfium(f"{name}.pdf", select(name=name, inventor="Ada", how=f"{name} works."))
    gm_page = str(TESTS / "version-1.2.0/returned/gurps-gm.pdf")
    merge(["Kite.pdf", gm_page, "Lamp.pdf"], "back/all.pdf")
    if is_detached:
        detach_widgets("back/all.pdf")
    assert list_public() == [("Kite", "Ada", "Kite works."), ("Lamp", "Ada", "Lamp works.")]
    assert [record.is_hidden for record in load_catalogue().gm_records] == [False, False, True]


@pytest.mark.parametrize("fill", VIEWERS)
def test_gm_page_is_entirely_secret(fill):
    run_command("sheets gurps --fillable --count 2 -o back/a.pdf")
    fill("back/a.pdf", select(name="Key"))
    first = select(name="key", inventor="Unknown to them", major_1="Melts", found_major_1=True)
    fill("back/a-gm.pdf", first | {"_2.name": "Bell", "_2.flawed": True})
    shutil.copy("back/a-gm.pdf", "back/again-gm.pdf")
    assert load_catalogue().public == (build_invention("Key", "gurps"),)
    assert [(r.invention.name, r.is_hidden, r.notes) for r in load_catalogue().gm_records] == [
        ("Key", False, (("Major bugs", "Melts (found)"),)),
        ("Bell", True, (("Theory", "flawed"),)),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["cards", "kit gurps", "kit gurps --large-print"])
def test_gm_rolls_are_never_cached(command, monkeypatch):
    run_command("sheets gurps --fillable --count 2 -o back/a.pdf")
    fill_with_pdfium("back/a.pdf", select(name="Key"))
    fill_with_pdfium("back/a-gm.pdf", select(name="Key", major_1="Melts") | {"_2.major-1": "Melts"})
    sources, original = [], layouts.compute_layouts
    monkeypatch.setattr(
        layouts, "compute_layouts", lambda new: sources.extend(new) or original(new)
    )
    run_command(command)
    keys = [layouts.compute_layout_key(source) for source in sources if "Melts" in source.html]
    assert keys and not any(map(cache.read_entry, keys))


def test_secret_marker_on_a_sheet_is_redacted_even_across_fields():
    run_command("sheets mad-science --fillable -o back/a.pdf")
    words = select(describe_1="Flies", describe_2="(GM:", describe_3="cursed)")
    fill_with_pdfium("back/a.pdf", words | select(name="Kite", stats="2d6 %%loaded%%"))
    assert load_text_records()[0].invention == (
        build_invention("Kite", "mad-science", does="Flies", stats="2d6")
    )


def test_resent_sheet_counts_once_and_is_reported():
    create_sheet("back/a.pdf", name="Key", how="Opens.")
    create_sheet("back/b.PDF", name="Key", how="Opens.", budget="3")
    assert list_public() == [("Key", "", "Opens.")]
    assert 'a.pdf: "Key" on sheet 1 repeats back/b.PDF, sheet 1' in run_command("check")


@pytest.mark.parametrize("rows", ["", "Name,Price\nKey,5\n"])
@pytest.mark.parametrize("inventor", ["Ada", ""])
def test_resent_sheet_that_differs_is_an_error(inventor, rows):
    write_test_file("rows.csv", rows)
    create_sheet("back/a.pdf", name="Key", inventor=inventor, how="Opens.")
    create_sheet("back/b.pdf", name="key", inventor="Ada", how="Locks.")
    message = run_failing_command("check")
    assert "a.pdf" in message and "b.pdf" in message and "Keep the newer one" in message
    Path("back/a.pdf").rename("back/_a.pdf")
    assert [does for _, _, does in list_public()] == ["Locks."]


@pytest.mark.parametrize(
    ("name", "does", "noun"), [("Key", "Locks.", "name"), ("Picklock", "Opens.", "description")]
)
def test_similar_sheets_are_kept_and_reported(name, does, noun):
    create_sheet("back/a.pdf", name="Key", inventor="Ada", how="Opens.")
    create_sheet("back/b.pdf", name=name, inventor="Bo", how=does)
    assert len(list_public()) == 2
    assert f"has the same {noun} as back/a.pdf" in run_command("check")


def test_row_with_the_same_name_corrects_or_hides_a_sheet():
    create_sheet("back/a.pdf", name="Key", how="Opens.", price="5")
    write_test_file("rows.csv", "Name,Price,Secret\nKey,50,It bites.\n")
    expected = build_invention("Key", "gurps", does="Opens.", price="50")
    assert load_text_records() == (GmRecord(expected, "It bites."),)
    write_test_file("rows.csv", "Name,Hidden\nkey,yes\n")
    assert not list_public()


def test_row_corrects_the_inventor():
    create_sheet("back/a.pdf", name="Key", inventor="Aad", how="Opens.")
    shutil.move("blank-gm.pdf", "back/gm.pdf")
    fill_with_pdfium("back/gm.pdf", select(name="Key", inventor="Aad", major_1="Melts"))
    write_test_file("rows.csv", "Name,Inventor\nKey,Ada\n")
    assert list_public() == [("Key", "Ada", "Opens.")]
    assert [record.notes for record in load_catalogue().gm_records] == [(("Major bugs", "Melts"),)]
    assert 'from "Aad" to "Ada"' in run_command("check")
    write_test_file("rows.csv", "Name,Inventor\nKey,Ada\nKey,Aad\n")
    assert list_public() == [("Key", "Ada", ""), ("Key", "Aad", "Opens.")]


@pytest.mark.parametrize("inventor", ["", "Cy"])
def test_row_that_could_match_two_sheets_is_an_error(inventor):
    create_sheet("back/a.pdf", name="Key", inventor="Ada")
    create_sheet("back/b.pdf", name="Key", inventor="Bo")
    write_test_file("rows.csv", f"Name,Inventor,Price\nKey,{inventor},5\n")
    assert 'Several inventions are named "Key"' in run_failing_command("check")


def test_hidden_row_that_nearly_matches_never_leaves_a_sheet_public():
    create_sheet("back/a.pdf", name="The Miser's Fog-Key", inventor="Ada Vane")
    for inventor in ("", "Ada"):
        write_test_file("rows.csv", f"Name,Inventor,Hidden\nMiser’s fog key,{inventor},yes\n")
        assert not list_public()
    write_test_file("rows.csv", "Name,System,Hidden\nMiser’s fog key,d20,yes\n")
    assert 'another inventor or system: "Ada Vane", gurps' in run_failing_command("check")
    write_test_file(
        "rows.csv", "Name,Inventor,Hidden\nMiser’s fog key,Bo,yes\nMiser’s fog key,Ada Vane,\n"
    )
    assert [inventor for _, inventor, _ in list_public()] == ["Ada Vane"]


@pytest.mark.parametrize("fill", VIEWERS)
def test_blank_sheet_from_version_1_0_can_be_filled_and_read(fill):
    """1.0.0 made this with: sheets riveted --fillable --paper letter --inventor "Ada Vane"."""
    shutil.copy(TESTS / "version-1.0.0/fillable.pdf", "back/a.pdf")
    fill("back/a.pdf", select(name="Mole", card_does="Digs.", card_catch="Hot."))
    expected = build_invention("Mole", "riveted", "Ada Vane", "Digs.", "", "Hot.")
    assert load_text_records() == (GmRecord(expected),)


MOLE = build_invention("Mole", "riveted", "Ada Vane", "Digs.", "Silent")
KEY = build_invention("Key", "gurps", "Ada Vane", "Opens.", price="$900", status="in-progress")
KEY_NOTES = (("Theory", "flawed"), ("Major bugs", "Melts (found)"))


@pytest.mark.parametrize("is_detached", [False, True])
@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("1.0.0", GmRecord(KEY, notes=KEY_NOTES, has_rolls=True)),
        ("1.1.0", GmRecord(MOLE)),
        ("1.2.0", GmRecord(KEY, notes=KEY_NOTES, has_rolls=True)),
    ],
)
def test_filled_sheets_from_earlier_versions_are_read(version, expected, is_detached):
    """Each version printed these with --fillable --inventor "Ada Vane". PDFium filled them."""
    shutil.copytree(TESTS / f"version-{version}/returned", "back", dirs_exist_ok=True)
    if is_detached:
        for path in Path("back").iterdir():
            detach_widgets(path)
    assert load_text_records() == (expected,)


def test_encrypted_pdf_that_opens_without_a_password_is_read():
    with pikepdf.open(TESTS / "version-1.1.0/returned/riveted.pdf") as pdf:
        pdf.save("back/a.pdf", encryption=pikepdf.Encryption(user="", owner="a"))
    assert load_text_records() == (GmRecord(MOLE),)


def test_check_reports_unused_files_and_fields():
    run_command("sheets riveted --fillable -o back/blank.pdf")
    shutil.copy("back/blank.pdf", "back/mole.pdf")
    fill_with_pdfium("back/mole.pdf", select(name="Mole", feature_1="Silent"))
    write_test_file("back/photo.jpg", b"")
    write_test_file("back/_old/broken.pdf", b"")
    output = run_command("check")
    for part in ("blank.pdf: No invention", "features are left out", '"photo.jpg"', "1 invention,"):
        assert part in output


def test_errors_name_the_file_and_the_cause():
    run_command("sheets riveted -o back/flat.pdf")
    run_command("sheets riveted --fillable --count 2 -o back/nameless.pdf")
    with pikepdf.open("back/nameless.pdf") as pdf:
        pdf.save("back/locked.pdf", encryption=pikepdf.Encryption(user="a", owner="a"))
    fill_with_pdfium("back/nameless.pdf", {"_2.function": "Digs."})
    with pikepdf.open(TESTS / "version-1.1.0/returned/riveted.pdf") as pdf:
        pdf.pages[0].Annots = [pdf.pages[0].Annots[0]]
        pdf.save("back/partial.pdf")
    detach_widgets("back/partial.pdf")
    write_test_file("back/broken.pdf", b"%PDF-1.7")
    message = run_failing_command("check")
    for part in (
        "flat.pdf: This PDF has no boxes",
        "nameless.pdf: The invention on sheet 2 has no name",
        "locked.pdf: This PDF cannot be opened",
        "broken.pdf: This PDF cannot be opened",
        'partial.pdf: Page 1 has the name "Mole"',
    ):
        assert part in message


@pytest.mark.parametrize("seed", range(10))
def test_damaged_pdf_is_read_or_rejected_without_output(seed, capfd):
    generator = random.Random(seed)
    data = bytearray((TESTS / "version-1.0.0/returned/gurps.pdf").read_bytes())
    for _ in range(seed * 5):
        data[generator.randrange(len(data))] = generator.randrange(256)
    try:
        sheets = read_sheet_values(bytes(data), BUILTIN_SYSTEMS)
    except UserError as error:
        assert seed and "Ask for" in str(error)
    else:
        assert all(sheet.system == "gurps" for sheet in sheets)
    assert capfd.readouterr() == ("", "")
