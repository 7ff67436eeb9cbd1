from importlib.resources import files

import pytest

from alison.text import blocklist, clean, is_command


@pytest.fixture(params=["captain", "grandma", "goblin"])
def lines(request):
    return (files("alison.data") / "personas" / f"{request.param}.txt").read_text(encoding="utf-8").splitlines()


def test_every_line_is_learned_as_written(lines):
    assert [line for line in lines if clean(line) != line or is_command(line) or blocklist().found(line)] == []


def test_there_are_enough_different_lines_to_splice(lines):
    assert len(set(lines)) == len(lines) >= 200
    assert [line for line in lines if not 6 <= len(line.split()) <= 20] == []


@pytest.mark.parametrize("topic", ["soup", "moon", "taxes", "goose"])
def test_every_persona_talks_about_the_shared_topics(lines, topic):
    assert sum(topic in line for line in lines) >= 4
