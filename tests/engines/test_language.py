import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alison.engines.language import is_english

FOREIGN = [
    "die Katze war hell",
    "das war so gut",
    "wie geht's",
    "no me gusta",
    "buenos días",
    "j’ai faim",
    "eu nao sei",
    "dat is niet goed",
    "nie wiem",
    "aku mau makan",
    "BUGÜN HAVA GÜZEL",
    "come stai",
    "kya kar rahe ho",
    "привет",
    "как установить nvidia driver",
    "你好",
    "こんにちは 😀",
    "مرحبا بك",
    "안녕하세요",
    "<@123456789012345678> **muchas gracias** <:party_blob:123456789012345678>",
    "das ist ein sehr langer Satz " * 200,
]
ENGLISH = [
    "",
    "😭😭😭",
    "danke",
    "mai englando es too gud",
    "wan u come",
    "war is hell and we all die",
    "W O W",
    "¯\\_(ツ)_/¯",
    "(ノಠ益ಠ)ノ彡┻━┻",
    "Jose Mourinho",
    "São Paulo",
    "what does привет mean",
    "𝓱𝓮𝓵𝓵𝓸 there",
    "sudo tar xzf foo.tgz && du -sh /var/lib",
    "see `das ist nicht gut` https://example.org/que/es/esto",
    "<:muchas:123456789012345678> <:gracias:123456789012345678>",
]


@pytest.mark.parametrize("text", FOREIGN, ids=lambda text: text[:30])
def test_other_languages_are_recognised(text):
    assert not is_english(text)


@pytest.mark.parametrize("text", ENGLISH)
def test_chat_counts_as_english(text):
    assert is_english(text)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.text(st.characters(), max_size=3))
def test_a_few_stray_characters_do_not_make_english_foreign(stray):
    assert is_english(f"I think that we should all go home now {stray} \ud83d")
