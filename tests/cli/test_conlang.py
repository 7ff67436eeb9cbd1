import json
import subprocess
import sys

import pytest

from alison.services.conlang import learners
from alison.services.conlang.folders import create


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("language")
    create(folder, {"seed": 3, "vocabulary": 24})
    return folder


def records(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_saved_settings_make_the_same_language_and_nothing_is_overwritten(alison, folder, tmp_path):
    assert "24 words" in alison("conlang", "new", tmp_path / "a", "--settings", folder / "settings.toml").err
    for file in ("4.0.dict", "settings.toml", "frequencies.tsv"):
        assert (tmp_path / "a" / file).read_text() == (folder / file).read_text()
    again = alison("conlang", "new", tmp_path / "a", "--seed", 9)
    assert again.status == 1
    assert "exists already" in again.err
    assert (tmp_path / "a/4.0.dict").read_text() == (folder / "4.0.dict").read_text()
    assert "raise arity" in alison("conlang", "new", tmp_path / "b", "--arity", 1).err
    assert not (tmp_path / "b").exists()


def test_corpus_gold_and_noise_share_their_sentences(alison, folder):
    command = "conlang", "corpus", folder, "--length", "4-6", "-n", 600, "--seed", 1
    clean = alison(*command).out
    assert {len(line.split(" ")) for line in clean.splitlines()} == {4, 5, 6}
    assert alison("conlang", "check", folder, stdin=f"\n{clean}").out == "no\n" + "yes\n" * 600
    noisy, gold = alison(*command, "--noise", 0.25).out, records(alison(*command, "--noise", 0.25, "--gold"))
    assert [" ".join(each["words"]) for each in gold] == clean.splitlines()
    assert [each["text"] for each in gold] == noisy.splitlines()
    verdicts = alison("conlang", "check", folder, stdin=noisy).out.split()
    assert verdicts == ["no" if each["noise"] else "yes" for each in gold]
    assert 120 < verdicts.count("no") < 180


def test_a_dictionary_edited_by_hand(alison, tmp_path):
    text = "LEFT-WALL: W+;\r\nsoup: {@A-} & W-; % the root\r\nhot été: A+;\r\n"
    (tmp_path / "4.0.dict").write_text(text, encoding="utf-8-sig", newline="")
    listed = alison("conlang", "corpus", tmp_path, "--all", "--length", "1-2").out
    assert listed == "soup\nhot soup\nété soup\n"
    assert alison("conlang", "corpus", tmp_path, "--length", 1, "-n", 2).out == "soup\nsoup\n"
    assert alison("conlang", "check", tmp_path, stdin="Hot  été soup\r\nsoup hot\n🍲").out == "yes\nno\nno\n"
    (tmp_path / "4.0.regex").write_text("NUMBER: /^[0-9]+$/")
    assert "Regular expressions are not supported" in alison("conlang", "check", tmp_path, "soup").err


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["corpus", "--length", "9-2"], "--length takes"),
        (["corpus", "--length", "1"], "no sentence of length 1"),
        (["corpus", "--length", "3-9999999999"], "100 tokens"),
        (["corpus", "--all"], "needs --length"),
        (["corpus", "--noise", "5"], "from 0 to 1"),
        (["evaluate", "--learners", "cobe"], "no learner called"),
        (["evaluate", "--sizes", "ten"], "--sizes takes"),
        (["evaluate", "--links", "x"], "go together"),
        (["evaluate", "--classes", "nowhere"], "Cannot read"),
    ],
)
def test_bad_requests(alison, folder, arguments, reason):
    result = alison("conlang", arguments[0], folder, *arguments[1:])
    assert (result.status, result.out) == (1, "")
    assert reason in result.err


def test_evaluate_grades_the_learners(alison, folder):
    options = "--sizes", "30,600", "-n", 100, "--learners", "wrtt-classic,wrtt,claire", "--json"
    rows = {(row["learner"], row["size"]): row for row in records(alison("conlang", "evaluate", folder, *options))}
    assert len(rows) == 6
    assert rows["wrtt", 600]["precision"] > rows["wrtt-classic", 600]["precision"] > rows["wrtt", 600]["chance"]
    assert rows["wrtt-classic", 600]["recall"] > rows["wrtt", 600]["recall"] > rows["wrtt", 30]["recall"]
    assert rows["claire", 600]["precision"] > rows["claire", 600]["chance"]
    assert (folder / "evaluation.png").read_bytes().startswith(b"\x89PNG")


def test_evaluate_trains_steve_or_says_why_not(alison, folder, monkeypatch):
    monkeypatch.setattr(learners, "STEVE_STEPS", 3)
    command = "conlang", "evaluate", folder, "--sizes", 20, "-n", 10, "--json"
    (row,) = records(alison(*command, "--learners", "steve"))
    assert row["answered"] > 0
    assert row["recall"] == 0
    monkeypatch.setattr(learners, "find_spec", lambda name: None)
    result = alison(*command)
    assert [row["learner"] for row in records(result)] == ["wrtt-classic", "wrtt", "claire"]
    assert "STEVE needs torch" in result.err


def test_evaluate_gives_the_gold_full_marks(alison, folder, tmp_path):
    written = alison("conlang", "corpus", folder, "-n", 300, "--seed", 1, "--gold")
    gold, text, classes = tmp_path / "gold.jsonl", tmp_path / "text.txt", tmp_path / "classes.tsv"
    gold.write_text(written.out)
    text.write_text("".join(f"{each['text']}\n" for each in records(written)))
    table = map(str.split, (folder / "frequencies.tsv").read_text().splitlines())
    classes.write_text("".join(f"{word}\t{name}\n" for name, word, _ in table))
    command = "conlang", "evaluate", folder, "--links", gold, "--gold", gold, "--classes", classes
    sentences, links, words = records(alison(*command, "--sentences", text, "--train", text, "--json"))
    assert (sentences["precision"], sentences["novelty"], sentences["new_precision"]) == (1, 0, None)
    assert links["f1"] == words["f1"] == 1 > links["chance"] > words["chance"]
    assert alison(*command).out.splitlines()[1].split()[:4] == ["links", "100.0%", "100.0%", "100.0%"]
    classes.write_text("Word,Class\n" + classes.read_text().replace("\t", ","))
    assert records(alison(*command, "--json"))[1] == words
    classes.write_text(classes.read_text().replace("\n", "\nstranger,1\n", 1))
    assert "line 2 must be a word of this language" in alison(*command).err


def test_the_commands_need_no_database(folder, home):
    command = [sys.executable, "-X", "importtime", "-m", "alison", "conlang", "corpus", folder, "-n", "1"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.endswith(" .\n")
    assert "sqlalchemy" not in run.stderr
    assert "alison.config" not in run.stderr
    assert not home.exists()
