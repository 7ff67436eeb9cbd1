import json
import os
import re
import select
import signal
import subprocess
import sys

import pytest

from alison.cli import common
from alison.errors import AlisonError

ALISON = [sys.executable, "-m", "alison"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and file modes")


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"", []),
        (b"\xef\xbb\xbf", []),
        (b"\n", [""]),
        ("\ufeffé\r\n\r\n \r\nb".encode(), ["é", "", " ", "b"]),
        ("a\u2028b\x0cc\rd\n".encode(), ["a\u2028b\x0cc\rd"]),
        (b"caf\xe9\n", ["caf\ufffd"]),
        pytest.param("日本語\n".encode() * 30_000, ["日本語"] * 30_000, id="many"),
    ],
)
def test_one_line_out_for_each_line_in(feed, capsys, data, lines):
    feed(data)
    common.answer_lines(None, lambda batch: [{"text": line} for line in batch])
    assert [json.loads(line)["text"] for line in capsys.readouterr().out.splitlines()] == lines


def test_words_are_one_line_and_output_is_inert(capsys):
    common.answer_lines(["two", "words\n\x1b[31mred"], lambda batch: batch)
    assert capsys.readouterr().out == "two words red\n"


@pytest.mark.parametrize(
    ("data", "says"),
    [("hi\n".encode("utf-16"), "UTF-16"), (b"x" * (common.LONGEST_LINE + 1), "bytes long")],
    ids=["utf-16", "endless"],
)
def test_unreadable_input_is_named(feed, data, says):
    feed(data)
    with pytest.raises(AlisonError, match=says):
        list(common.batches(None))


def test_a_line_is_answered_before_the_next_arrives():
    code = "from alison.cli import common; common.answer_lines(None, lambda lines: map(str.upper, lines))"
    with subprocess.Popen([sys.executable, "-c", code], **PIPES) as process:
        process.stdin.write(b"one\ntw")
        process.stdin.flush()
        assert process.stdout.readline().strip() == b"ONE"
        assert process.communicate(b"o")[0].strip() == b"TWO"


def test_help_imports_nothing_heavy():
    code = "import sys; from alison.cli.parser import dispatch; dispatch(['--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "Commands:" in words
    assert not {"sqlalchemy", "pydantic", "numpy", "rich", "discord", "torch", "asyncio"} & set(words)


def test_output_is_utf8_in_any_locale(learn):
    learn(1, "жаба", ["привет 🐸"])
    env = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    assert "привет 🐸".encode() in subprocess.run([*ALISON, "export"], capture_output=True, env=env).stdout


@posix
@pytest.mark.parametrize("args", [["export"], ["imitate", "captain", "-n", "100000"]])
def test_a_closed_pipe_is_quiet(learn, args):
    learn(1, "toad", [f"message number {number}" for number in range(2000)])
    with subprocess.Popen([*ALISON, *args], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
def test_ctrl_c_closes_the_database_and_files_are_private(home):
    def like_a_shell():
        os.umask(0)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen([*ALISON, "imitate", "-n", "10000000"], **PIPES, preexec_fn=like_a_shell) as process:
        process.stdout.readline()
        assert {file.stat().st_mode & 0o777 for file in home.iterdir()} == {0o600}
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert not list(home.glob("*-wal"))


@posix
def test_a_terminal_gets_history_and_ctrl_c_and_never_shows_the_token(home):
    token = b"MTIzNDU2Nzg5MDEyMzQ1Njc4.middle.not-a-real-secret"
    code = """
import os, signal
os.login_tty(0)
signal.signal(signal.SIGINT, signal.default_int_handler)
from alison.cli import main
main()
"""
    ours, theirs = os.openpty()
    seen = bytearray()

    def press(keys, until):
        start = len(seen)
        os.write(ours, keys)
        while not re.search(until, seen[start:], re.DOTALL):
            assert select.select([ours], [], [], 30)[0], seen
            seen.extend(os.read(ours, 1 << 16))

    process = subprocess.Popen([sys.executable, "-c", code], stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        press(b"", b"> ")
        press(b"/stats\n", b"playground.*> ")
        press(b"\x1b[A\n", b"playground.*> ")
        press(b"/imitate -n 10000000\n", rb"(\n[^\n]*){3}")
        press(b"\x03", b"> $")
        press(b"/setup\n", b"not shown")
        press(token + b"\n", b"client_id=123456789012345678.*> ")
        os.write(ours, b"\x04")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert token not in seen
    assert b"Traceback" not in seen
    assert {file.name for file in home.iterdir()} == {"alison.db", "config.toml"}
