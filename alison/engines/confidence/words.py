"""Cut text into words and marks, and spell out what chat shortens."""

import re
import unicodedata
from collections.abc import Container

STOP_WORDS = frozenset(
    """a an the this that these those i me my mine myself we us our ours you your yours he him his she her hers it its
    they them their theirs am is are was were be been being do does did have has had and or but if then than so as of
    at by for with about to from in into on onto off out up down over under there here i'm i've i'd we're we've you're
    you've he's she's it's that's there's they're they've im ur u""".split()  # noqa: SIM905
)
ENDS = frozenset(".?!")

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|\.\.\.|[.,?!%]|:[()](?!\w)|[\u2600-\u27bf\U0001f300-\U0001faff]")
_NOISE = re.compile(r"<a?:\w+:\d+>|[.,](?<=\d.)(?=\d)|[?!](?<=[?!].)|[\U0001f3fb-\U0001f3ff]")
_LINE_END = re.compile(r"(?<=\w)[ \t]*+\n")
_APOSTROPHES = str.maketrans("’‘ʼ´`", "'''''")
_STRETCH = re.compile(r"(.)\1{2,}")
_CONTRACTION = re.compile(
    r"(\w+)(n't|'(?:m|s|d|re|ve|ll))|(do|does|did|is|are|was|were|has|have|had|[cw]ould|should)(nt)"
)
_ENDINGS = {"n't": "not", "nt": "not", "'m": "am", "'s": "is", "'d": "would", "'re": "are", "'ve": "have"}
_ENDINGS["'ll"] = "will"
_SHORTENED = {
    short: tuple(full.split())
    for full, shorts in {
        "can not": "can't cant cannot",
        "will not": "won't wont",
        "am not": "ain't aint",
        "let us": "let's lets",
        "i am": "im",
        "i have": "ive",
        "i will": "imma ima",
        "you are": "youre",
        "they are": "theyre",
        "that is": "thats",
        "there is": "theres",
        "what is": "whats",
        "he is": "hes",
        "she is": "shes",
        "going to": "gonna",
        "want to": "wanna",
        "got to": "gotta",
        "kind of": "kinda",
        "sort of": "sorta",
        "do not know": "dunno",
        "i do not know": "idk",
        "i guess": "ig",
        "if i remember": "iirc",
        "as far as i know": "afaik",
        "in my opinion": "imo imho",
        "honestly": "tbh ngl",
        "probably": "prob probs prolly",
        "definitely": "def defo definately",
        "maybe": "mayb mby",
        "really": "rly",
        "sorry": "sry srry soz",
        "please": "pls plz",
        "you": "u",
        "no one": "noone",
    }.items()
    for short in shorts.split()
}


def split(text: str) -> list[str]:
    """The words, emoji and punctuation of a text, in lower case. A line break ends a sentence."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES))
    if "\n" in text:
        text = _LINE_END.sub(". ", text)
    return _TOKEN.findall(_NOISE.sub("", text.replace("!?", "?").lower()))


def is_word(token: str) -> bool:
    """Whether a token is neither punctuation nor an emoji."""
    return token[0].isalnum()


def spelled_out(token: str, known: Container[str]) -> tuple[str, ...]:
    """A token as the network reads it: "don't" is "do" and "not", "sooo" is "so", and every number is "0"."""
    if token[0].isdigit():
        return ("100" if token == "100" else "0",)
    if _STRETCH.search(token):
        once, twice = _STRETCH.sub(r"\1", token), _STRETCH.sub(r"\1\1", token)
        token = twice if twice in known and len(once) > 2 else once if once in known else token
    if token in _SHORTENED:
        return _SHORTENED[token]
    if found := _CONTRACTION.fullmatch(token):
        return found[1] or found[3], _ENDINGS[found[2] or found[4]]
    return (token,)
