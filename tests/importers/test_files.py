import gzip
import io
import zipfile

import pytest

from alison.importers import BrokenError, RefusedError, files
from alison.importers.files import files_in
from alison.importers.formats import recognise

LINES = ["soup again, café style", "it’s “fine”", "no – it is not"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n \n"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_reads_the_same_however_it_is_saved(texts, encoding, end, pack):
    assert texts(pack(end.join(LINES).encode(encoding))) == LINES


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(texts, encoding):
    assert texts(("plain words\r\n" * 30_000 + "café").encode(encoding)) == ["plain words"] * 30_000 + ["café"]


def test_characters_survive_the_edges_of_blocks(texts):
    assert set(texts("😀 привет 你好\n" * 30_000)) == {"😀 привет 你好"}


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (b"%PDF-1.4\n1 0 obj\n", "another program"),
        ('{"name": "thing", "version": 3}', "JSON"),
        ('{\n  "name": "thing"\n}', "JSON"),
        ('{"level": "info"}\n{"level": "debug"}\n', "JSON"),
        ("[1, 2, 3]", "JSON"),
        ('["a", "b"]', "JSON"),
        ("[" * 200_000, "JSON"),
        ("<!doctype html><title>x</title>", "web page"),
        ("item,price\nsoup,3\nbread,2\n", "table"),
        ("Prices\n\nitem\tprice\nsoup\t3\nbread\t2\n", "table"),
        ('My settings\n{\n "a": 1,\n "b": "c",\n "d": null\n}', "JSON"),
        ("1\tsoup again\t2.5\n2\tno\t3.0\n3\tyes\t1.0\n", "table"),
        (" \n\n", "empty"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_no_chat_is_refused(read, content, kind):
    with pytest.raises(RefusedError, match=kind):
        read(content)


@pytest.mark.parametrize(
    "content",
    ["[laughs] no\nyes", "<3 you\nsame", "{sigh}\nwhat", "well, no\nwell, yes\noh, fine", "[12:01] hello\n[12:02] hi"],
)
def test_chat_that_looks_like_something_else_is_text(texts, content):
    assert texts(content) == content.split("\n")


def test_a_cut_gzip_gives_its_whole_lines_and_then_says_so(tmp_path):
    path = tmp_path / "cut.gz"
    path.write_bytes(gzip.compress("".join(f"line {n} ends here\n" for n in range(2000)).encode())[:2000])
    seen = []
    with files_in(path) as (file,), pytest.raises(BrokenError, match="cut short"):
        for item in recognise(file).items:
            seen.append(item.text)
    assert len(seen) > 100
    assert seen == [f"line {n} ends here" for n in range(len(seen))]


def test_limits(read, monkeypatch):
    with pytest.raises(BrokenError, match="in line 2"):
        read("short\n" + "a" * (files.LONGEST_LINE + 1))
    monkeypatch.setattr(files, "_ALWAYS_UNPACKED", 1000)
    with pytest.raises(BrokenError, match="250 times"):
        read(gzip.compress((b"spam " * 300 + b"\n") * 3000))


def test_a_zip_is_measured_as_a_whole(read, monkeypatch):
    monkeypatch.setattr(files, "_ALWAYS_UNPACKED", 1_000_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "abc":
            archive.writestr(name, "a" * 900_000)
    with pytest.raises(RefusedError, match="250 times"):
        read(packed.getvalue())


def test_folders_and_zips_are_listed_in_natural_order_without_clutter(tmp_path):
    names = ["a.txt", "a [part 2].txt", "a [part 10].txt", "sub/b.txt"]
    clutter = [".DS_Store", "__MACOSX/a.txt", "a.html_Files/style.css"]
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in sorted(names + clutter):
            archive.writestr(name, name)
        archive.extractall(tmp_path / "all")
    for path in (tmp_path / "all", tmp_path / "all.zip"):
        with files_in(path) as found:
            assert ["".join(file.chunks()) for file in found] == names


def test_a_cut_zip_and_an_office_document_are_refused(read):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    with pytest.raises(RefusedError, match="not text"):
        read(packed.getvalue())
    with pytest.raises(RefusedError, match="cut short"):
        read(packed.getvalue()[:-30])
