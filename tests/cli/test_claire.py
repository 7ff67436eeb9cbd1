import pytest

PAIRS = "who broke the kettle\tthe heron did it\nwhy the kettle\tbecause it leaks\nwhy the pond\tbecause it is warm\n"


@pytest.fixture
def seeded(alison, tmp_path):
    (tmp_path / "pairs.tsv").write_text(PAIRS + "где моя кошка\tна крыше\n", encoding="utf-8")
    assert alison("import", tmp_path / "pairs.tsv").status == 0


def test_an_imported_file_seeds_the_pool(alison, seeded):
    assert alison("reply", "who", "broke", "the", "kettle?").out == "the heron did it\n"
    assert alison("reply", "--classic", "why").out == "because it leaks\n"


def test_each_line_gets_one_line(alison, seeded):
    result = alison("reply", "--seed", 1, stdin="где кошка\n\nשלום לכולם\nשלום שלום\nwho broke it\n")
    assert result.out.splitlines() == ["на крыше", "", "", "", "the heron did it"]
    assert (result.status, result.err.count("no reply")) == (0, 1)


def test_a_fresh_home_chats_in_english_and_says_how_to_teach_the_rest(alison):
    assert alison("reply", "--seed", 1, "hello").out == alison("reply", "--seed", 1, "hello").out != ""
    result = alison("reply", "где моя кошка")
    assert result.status != 0
    assert "`alison import`" in result.err


def test_the_chat_remembers_the_previous_turn(alison, seeded):
    assert alison("chat", stdin="who broke the kettle\nwhy?\n").out == "the heron did it\nbecause it leaks\n"
