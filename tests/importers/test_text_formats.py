import textwrap

import pytest

from alison.importers import BrokenError, Person, Place, Record, Skipped
from alison.importers.values import as_time
from alison.services.imitation import DEMOS, demo_lines

TEN = 1_736_762_400_000
SENTENCES = [
    "The newt had been stirring the soup since well before dawn, and nobody had thanked her.",
    "Dr. Toad said that it needed salt, which was what he said about everything.",
    "“Does it really?”",
    "She put the ladle down and looked at him for what felt like most of the morning.",
    "He left.",
    "Outside, the rain went on filling a pond that had been full since the end of October.",
]


def test_a_line_of_json(read):
    line = '{"id": 7, "channel": "c", "author": "newt", "time": "2025-01-13T10:00Z", "text": "soup", "reply_to": 6.0}'
    assert read(line) == ("jsonl", [Record("soup", Person("newt", "newt"), Place("c"), TEN, label=7, reply_label=6)])


def test_discord_ids_are_not_local(read):
    (record,) = read('{"id": "175928847299117063", "text": "a", "reply_to": 175928847299117062}')[1]
    assert record == Record("a", time=1_462_015_105_796, id=175928847299117063, reply_to=175928847299117062)


def test_each_odd_line_is_accounted_for(read):
    rows = [
        '{"text": "a", "bot": true}',
        '{"text": null}',
        "{oops}",
        "",
        '{"Text": "b"}',
        '{"text": "c", "author": []}',
    ]
    unreadable = "unreadable line"
    expected = [Skipped("bot"), Skipped("no text"), Skipped(unreadable, 3), Record("b"), Skipped(unreadable, 6)]
    assert read("\n".join(rows))[1] == expected


def test_a_cut_last_line_is_named(read):
    with pytest.raises(BrokenError, match="line 2"):
        read('{"text": "a"}\n{"text": "b')


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-01-13T11:00:00.0000000+01:00",
        "2025-01-13 10:00:00",
        "1736762400",
        "1736762400000",
        "1/13/2025 10:00\u202fAM",
        "13.01.2025 10:00",
        "13-Jan-25 10:00 AM",
        "Monday, January 13, 2025 10:00 a.m.",
    ],
)
def test_dates(spelling):
    assert as_time(spelling) == TEN


def test_an_unreadable_date_does_not_cost_the_message(read):
    assert read('{"text": "a", "time": "soonish"}')[1] == [Record("a")]


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_wrapped_prose_is_split_into_sentences(texts, width, gap):
    assert texts(gap.join([textwrap.fill(" ".join(SENTENCES), width)] * 3)) == SENTENCES * 3


@pytest.mark.parametrize(
    "rows",
    [
        *map(demo_lines, DEMOS),
        SENTENCES,
        [f"this is message number {n} and it is all about soup" for n in range(100)],
        [f"Soup is ready. This is bowl number {n} of the day" for n in range(100)],
    ],
)
def test_messages_stay_one_a_line(texts, rows):
    assert texts("\n".join(rows)) == rows


def test_an_unwrapped_chapter_is_split_too(texts):
    assert texts(" ".join(SENTENCES * 10)) == SENTENCES * 10
