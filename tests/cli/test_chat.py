import pytest
import typer

from alison.cli import chat, common, parser
from alison.services.app import App


def test_without_a_token_alison_chats_and_says_how_to_connect(alison):
    result = alison(stdin="\ufeff/imitate captain\n\nwhat's for tea?\n/quit\n/stats\n")
    assert result.status == 0
    assert [bool(line) for line in result.out.splitlines()] == [True, False, True]
    assert "DISCORD_TOKEN" in result.err


def test_what_the_greeting_suggests_works(alison):
    tries = [line[:28].strip() for line in alison("chat").err.splitlines() if line.startswith("  /imitate")]
    assert len(alison("chat", stdin="\n".join(tries)).out.splitlines()) == len(tries) == 3


def test_mistakes_do_not_end_the_chat(alison):
    result = alison("chat", stdin="/nope\n/imitate o'brien\n/imitate \"\n/chat\n/help nope\n/stats\n")
    assert result.status == 0
    assert "called o'brien" in result.err
    assert result.out.startswith("0 messages")


def test_help(alison):
    out = alison("chat", stdin="/help\n/help /imitate\n").out
    assert all(words in out for words in ("/forget", "/quit", "--about WORD"))


def test_one_app_serves_the_chat_and_options_last_one_line(alison, learn, monkeypatch):
    learn(1, "toad", guild=5)
    opened = []
    load = App.__aenter__
    monkeypatch.setattr(App, "__aenter__", lambda app: opened.append(app) or load(app))
    lines = alison("--guild", 5, "chat", stdin="/stats\n/stats --guild 6\n/stats\n").out.splitlines()
    assert [line.split()[0] for line in lines if "reply pairs" in line] == ["15", "0", "15"]
    assert len(opened) == 1


def test_forgetting_reaches_the_chats_caches(alison, learn):
    learn(1, "toad")
    result = alison("chat", stdin="/imitate --about stoat\n/forget toad\ny\n/imitate --about stoat\n")
    assert [line.startswith("Forgot") for line in result.out.splitlines()] == [False, True]


def test_plain_text_goes_to_reply_untouched(alison, monkeypatch):
    commands = typer.Typer()

    @commands.command()
    def reply(text: common.Text = None):
        common.answer_lines(text, lambda lines: [line.upper() for line in lines])

    monkeypatch.setitem(parser.root().commands, "reply", typer.main.get_command(commands))
    result = alison("chat", stdin="--help isn't  \"here\"\n/reply\n/reply don't go\n")
    assert result.out == "--HELP ISN'T  \"HERE\"\nDON'T GO\n"
    assert "Put some text" in result.err


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("say don't stop, it's fine", ["say", "don't", "stop,", "it's", "fine"]),
        ("imitate \"Mr Toad\" 'Old Badger' #1", ["imitate", "Mr Toad", "Old Badger", "#1"]),
        (r'import "C:\My Files\a.txt" D:\b.txt', ["import", r"C:\My Files\a.txt", r"D:\b.txt"]),
        ("say 'tis a 6\" nail", ["say", "'tis", "a", '6"', "nail"]),
    ],
)
def test_split(line, args):
    assert chat.split(line) == args
