import functools
import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.importers import BrokenError, Person, Place, Record, RefusedError, Remark, Skipped
from alison.importers.exporter import as_html
from alison.importers.files import files_in
from alison.importers.formats import recognise
from alison.importers.json_stream import JsonStream
from alison.text import clean
from tests.importers import exports
from tests.importers.exports import NAME, RULE, Row, html_document, html_message, json_document, json_message

START = datetime(2025, 1, 13, 22, 0, tzinfo=UTC)
TEXTS = ['she said "soup"; twice,\nat the café', "it’s <fine> & {so} on", "[12:01] toad: no"]
TIMES = [START + timedelta(days=9 * n, minutes=n) for n in range(3)]
IDS = [exports.snowflake(time) for time in TIMES]
ROWS = [Row(IDS[n], ("newt", "toad")[n % 2], 1 + n % 2, TIMES[n], TEXTS[n], IDS[0] if n else None) for n in range(3)]
HEADERS = [
    "Author;Date;Content;Attachments;",
    "Author;Date;Content;Attachments;Reactions;",
    "AuthorID;Author;Date;Content;Attachments;Reactions;",
    "authorid,author,date,content,attachments,reactions",
]
WITH_IDS = [exports.dce_json, exports.dce_html, exports.old_dce_html]
AUTHORED = [*WITH_IDS, exports.dce_csv, exports.dce_txt]
WRITERS = [*AUTHORED, exports.package_json, exports.package_csv, exports.markov]


def written(writer, rows=ROWS, **options):
    return "".join(writer(rows, **options))


def said(items):
    return [(item.author.username, item.time, item.text) for item in items]


EXPECTED = [(row.author, row.time.timestamp() * 1000, row.text) for row in ROWS]


@pytest.mark.parametrize("writer", AUTHORED)
def test_authors_times_and_the_channel(read, writer):
    kind, items = read(written(writer), NAME + ".dat")
    assert kind == writer.__name__.removeprefix("old_").replace("_", "-")
    assert said(items) == EXPECTED
    assert {item.place.id for item in items} == {20}


@pytest.mark.parametrize("writer", WITH_IDS)
def test_ids_replies_and_bots(read, writer):
    *items, bot = read(written(writer, [*ROWS, ROWS[0]._replace(bot=True)]))[1]
    assert [(item.id, item.author.id, item.reply_to) for item in items] == [
        (r.id, r.author_id, r.reply_to) for r in ROWS
    ]
    assert (items[0].author, items[0].place.name, bot) == (Person("Newt", "newt", 1), "general", Skipped("bot"))


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_way_of_saving(texts, writer, encoding):
    assert texts(written(writer).replace("\n", "\r\n").encode(encoding)) == TEXTS


@pytest.mark.parametrize("writer", WRITERS)
def test_a_cut_file_keeps_what_was_whole(tmp_path, writer):
    whole = written(writer)
    (tmp_path / "cut").write_text(whole[: whole.index("toad: no")], encoding="utf-8")
    seen = []
    with files_in(tmp_path / "cut") as (file,), pytest.raises(BrokenError, match=r"breaks off .* \d"):
        for item in recognise(file).items:
            seen.append(item.text)
    assert seen == TEXTS[:2]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_cut_anywhere_gives_no_other_error(read, writer):
    whole = written(writer)
    for end in range(0, len(whole), len(whole) // 37):
        try:
            assert len(read(whole[:end])[1]) <= 4
        except (BrokenError, RefusedError) as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_of_many_chunks(texts, writer, monkeypatch):
    monkeypatch.setattr(as_html, "_CHUNKS_A_PARSER", 2)
    rows = [ROWS[n % 3]._replace(text=f"{n} " + "long " * 100 + TEXTS[n % 3]) for n in range(600)]
    assert texts(written(writer, rows)) == [row.text for row in rows]


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("date", ["%d-%b-%y %I:%M %p", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S"])
def test_every_csv_layout_under_a_title(read, header, date):
    assert (
        said(read("My chat\n\n" + written(exports.dce_csv, header=header, date=date) + ";;;\n" * (";" in header))[1])
        == EXPECTED
    )


def test_dates_that_could_be_either_way_are_pointed_out(read):
    assert read("Author,Date,Content\nnewt,01/02/2025 10:00,hi\n")[1][0] == Remark(
        "Dates such as 01/02/2025 were read with the month first."
    )
    assert read("Author,Date,Content\nnewt,01/02/2025 10:00,hi\nnewt,13/02/2025 10:00,ho\n")[1][0].time == 1738404000000


@pytest.mark.parametrize("writer", [exports.dce_csv, exports.dce_txt, exports.old_dce_html])
def test_system_lines_are_told_by_their_wording(read, writer):
    lines = ["Joined the server.", "Started a call that lasted 1,200 minutes.", "Added Old Toad to the group."]
    rows = [ROWS[0]._replace(text=line) for line in [*lines, "I Pinned a message."]]
    *system, last = read(written(writer, rows))[1]
    assert (system, last.text) == ([Skipped("system message")] * 3, rows[-1].text)


def test_text_exports_with_pasted_logs_odd_dates_and_no_footer(read):
    content = (
        f"{RULE}\nGuild: Pond\nChannel: general\nMessages: 3\n{RULE}\n\n"
        "[13-Jan-19 10:00 AM] Old Toad#1234 (pinned)\nlook\n\n[2024-01-01 10:00:00] ERROR it broke\n[1] footnote\n\n"
        "{Embed}\nnot mine\n\n"
        "[14 brumaire] Old Toad#1234\nstill mine\n"
        "[15-Jan-19 10:00 AM] newt#0001\n\n{Forwarded Message}\nnot mine"
    )
    first, second, third = read(content)[1]
    assert first.text == "look\n[2024-01-01 10:00:00] ERROR it broke\n[1] footnote"
    assert (second.text, second.time, second.author) == ("still mine", None, Person("Old Toad", "Old Toad#1234"))
    assert third == Skipped("forward")


def test_json_keeps_only_a_members_own_words(read):
    message = functools.partial(json_message, ROWS[0])
    emoji = [{"id": "77", "name": "frogwave", "isAnimated": False}]
    messages = [
        message(type="GuildMemberJoin"),
        message(type="20"),
        message(reference={"type": "Forward", "messageId": "5"}),
        7,
        message(type="19", reference={"messageId": "5"}, content="a"),
        message(
            reference={"messageId": "5"},
            content="<@2> :frogwave: :no:",
            inlineEmojis=emoji,
            mentions=[{"id": "2", "name": "toad", "nickname": "Old Toad"}],
        ),
    ]
    *skipped, reply, other = read(json.dumps(json_document(messages)))[1]
    assert [each.reason for each in skipped] == ["system message", "system message", "forward", "unreadable message"]
    assert (reply.reply_to, other.reply_to, other.text) == (5, None, "@Old Toad <:frogwave:77> :no:")


@pytest.mark.parametrize(
    ("kind", "place"),
    [
        ("GuildPublicThread", Place("Text", 19, 20, 10)),
        ("GuildPrivateThread", Place("Text", 19, 20, 10, "private thread")),
        ("DirectGroupTextChat", Place("general", 20, None, 10, "direct message")),
    ],
)
def test_json_threads_and_dms_with_the_keys_in_any_order(read, kind, place):
    document = json_document([json_message(ROWS[0])], type=kind)
    for ordered in (document, dict(reversed(document.items()))):
        assert read(json.dumps(ordered))[1][0].place == place


def test_dms_are_told_in_the_other_formats(read):
    files = [
        (written(exports.dce_csv), "Direct Messages - toad [21].csv"),
        (written(exports.dce_txt, guild="Direct Messages"), "renamed"),
        ("".join(html_document([html_message(ROWS[0])], "Direct Messages")), "renamed"),
    ]
    assert {read(*file)[1][0].place.closed for file in files} == {"direct message"}


def test_html_markup_becomes_what_was_typed(read):
    content = (
        "<strong>bold <em>move</em></strong> <span class=chatlog__markdown-mention>@Old Toad</span> "
        "<img class=chatlog__emoji alt=🐸> <img class=chatlog__emoji alt=frogwave src=https://example.org/emojis/77.png>"
        '<span class="chatlog__markdown-spoiler chatlog__markdown-spoiler--hidden">the <em>ending</em></span>'
        '<code class="chatlog__markdown-pre chatlog__markdown-pre--multiline">x = 1</code>'
        "<div class=chatlog__markdown-quote><div>their words</div></div>"
        "<a onclick=\"scrollToMessage(event, '5')\">mine</a>"
    )
    embed = '<div class=chatlog__embed><div class="chatlog__markdown markdown">an embed</div></div>'
    forward = "<div class=chatlog__forwarded><div class=chatlog__content>theirs</div></div>"
    follower = "<div data-message-id=8><div class=chatlog__content>and more</div></div>"
    system = "<div data-message-id=9><span class=chatlog__system-notification-content>joined</span></div>"
    parts = [html_message(ROWS[0], content, embed), follower, html_message(ROWS[0], "", forward), system]
    first, second, *skipped = read("".join(html_document(parts)))[1]
    assert (clean(first.text), first.reply_to) == ("**bold *move*** @Old Toad 🐸 <:frogwave:77>\nmine", None)
    assert (second.text, second.author) == ("and more", first.author)
    assert skipped == [Skipped("forward"), Skipped("system message")]


@pytest.mark.parametrize("writer", [exports.dce_json, exports.package_json, exports.markov])
def test_json_in_a_code_fence_under_a_comment(texts, writer):
    assert texts(f"```json\n// mine\n{written(writer)}\n```") == TEXTS


def test_deep_nesting_is_refused(read):
    with pytest.raises(BrokenError, match="nested"):
        read("".join(html_document(["<div>" * 5000])))
    with pytest.raises(BrokenError, match="nested"):
        read('[{"message": "a"}, ' + "[" * 5000)


def test_one_empty_entry_does_not_cost_a_markov_file(read):
    assert read('[{"message": ""}, {}, {"Message": "a"},]') == (
        "markov-discord",
        [Record(""), Skipped("no text"), Record("a")],
    )


def test_prompts_and_replies(read):
    kind, items = read('Prompt\tReply\nhello there\t"say ""hi"""\nalone\nbye\tsee you\t\n')
    assert (kind, items[2]) == ("pairs", Skipped("unreadable line", 3))
    assert [item.text for item in items if isinstance(item, Record)] == ["hello there", 'say "hi"', "bye", "see you"]
    with pytest.raises(RefusedError, match="table"):
        read("label\ttext\n" + "".join(f"{('good', 'bad')[n % 2]}\tline {n}\n" for n in range(40)))


_values = st.recursive(
    st.none() | st.integers(-(10**9), 10**9) | st.sampled_from(["", '},{"id"', "\ud83d", "]"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "a"]), inner),
)


@given(st.lists(_values), st.integers(1, 90), st.sampled_from([None, 2]))
def test_streaming_json_equals_parsing_it_whole(values, size, indent):
    text = json.dumps(values, indent=indent)
    assert list(JsonStream(text[at : at + size] for at in range(0, len(text), size)).elements()) == values
