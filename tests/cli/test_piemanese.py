import json

import pytest


@pytest.fixture
def lesson(tmp_path):
    def write(content):
        path = tmp_path / "pairs.tsv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_a_line_out_for_each_line_in(alison):
    assert alison("translate", stdin="wat r u doin\n\nfine  thx\n").out == "what are you doing\n\nfine  thanks\n"
    assert json.loads(alison("translate", "--json", "--bold", "idk m8").out) == {
        "text": "i don't know mate",
        "words": [["idk", "i don't know"], ["m8", "mate"]],
    }


def test_a_new_speaker_is_taught_exported_and_forgotten(alison, lesson, home):
    assert alison("teach", "--speaker", "Newt", lesson("zorblat\tsoup\n")).out == "Taught 1 pair for Newt.\n"
    assert alison("translate", "--speaker", "newt", "more zorblat").out == "more soup\n"
    other = alison("translate", "--speaker", "toad", "more zorblat")
    assert "soup" not in other.out
    assert "Nothing has been taught for toad" in other.err
    assert "zorblat" in alison("export", "newt").out
    assert alison("forget", "newt", "--yes").status == 0
    assert not any(b"zorblat" in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert "opted out" in alison("teach", "--speaker", "newt", lesson("zorblat\tsoup\n")).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_a_spreadsheet_saves_it(alison, lesson, encoding):
    text = 'Source\tEnglish\r\n\t\r\n kaf \tcafé\t\r\n"sed ""hai"""\t"said ""hi"""'
    assert alison("teach", "--everyone", lesson(text.encode(encoding))).status == 0
    assert alison("teach", "--everyone", "--list").out == 'kaf\tcafé\nsed "hai"\tsaid "hi"\n'
    assert alison("teach", "--everyone", "--remove", "KAF").status == 0
    assert "kaf" not in alison("teach", "--everyone", "--list").out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\tb\nzorp,soup\n", "two columns in line 2"),
        ("a\tb\nzorp\thttps://example.org\n", "line 2 the English has no word"),
        ("", "no pairs"),
    ],
)
def test_a_bad_file_teaches_nothing(alison, lesson, content, cause):
    result = alison("teach", "--speaker", "newt", lesson(content))
    assert result.status
    assert cause in result.err
    assert not alison("teach", "--speaker", "newt", "--list").out
