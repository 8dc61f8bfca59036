"""A very long paragraph is split into blocks, to keep its layout time linear."""

import re

from support import read_pdf_pages, run_command, write_test_file


def test_a_paragraph_with_thousands_of_inline_elements_keeps_every_word():
    write_test_file("campaign.toml", 'systems = ["riveted"]\n')
    words = [f"cog{number}" for number in range(600)]
    write_test_file("pages/long.md", "# Long\n\n" + " ".join(f"**{word}** x" for word in words))
    run_command("book -o a.pdf")
    assert re.findall(r"cog\d+", " ".join(read_pdf_pages("a.pdf"))) == words
