import json
from contextlib import closing

from alison.cli import common, parser


def alison(*args):
    return parser.dispatch([str(each) for each in args], closing(common.session))


def test_import_prints_a_line_a_file_and_fails_if_one_is_refused(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("one\ntwo\n!help\n")
    (tmp_path / "b.json").write_text('{"version": 1}')
    assert alison("import", tmp_path / "a.txt", tmp_path / "b.json", "--as", "pirate", "--json") == 1
    out, err = capsys.readouterr()
    expected = {"format": "text", "read": 3, "learned": 2, "duplicates": 0, "pairs": 0, "authors": 1}
    assert json.loads(out).items() >= expected.items()
    assert "b.json is some other kind of JSON" in err
    assert alison("import", tmp_path / "a.txt", "--as", "pirate") == 0
    assert "learned 0 of 3 messages; 2 duplicates; skipped 1" in capsys.readouterr().out


def test_personas_from_the_terminal(tmp_path, capsys):
    for name in ("pirate", "robot"):
        (tmp_path / name).write_text("one\ntwo\n")
    assert alison("import", tmp_path / "pirate", tmp_path / "robot") == 0
    assert capsys.readouterr().out.endswith("2 files: learned 4 of 4 messages.\n")
    assert alison("persona", "attach", "robot", 7, "--yes") == alison("persona", "list") == 0
    assert capsys.readouterr().out == "Gave 2 messages to member 7.\npirate: persona, 2 messages\n"
    assert alison("persona", "delete", "pirate", "--yes") == 0
    assert alison("persona", "delete", "pirate", "--yes") == 1
