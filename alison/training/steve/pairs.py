"""Prepare exchanges for training: real ones, and the everyday ones that ALISON brings."""

import random
import re
import sys
from collections.abc import Iterable
from importlib.resources import files

from alison.engines.steve.talking import heard
from alison.engines.steve.words import STOPS, split
from alison.training.steve.batches import Pair, Sentence

LONGEST_REPLY = 22
_ASKING = re.compile(r"(wh(at|o|y|en|ere|ich)|how|do|does|did|are|is|can|will|would|should|have you|any|anyone)\b")
_BEFORE = ("so", "hey", "ok", "well ,", "lol", "steve ,", "btw", "man ,", "oh", "um")
_AFTER = ("lol", "steve", "haha", "bro", "today", "rn", "tbh", "man", "though", ":)")


def usable(prompt: str, reply: str) -> bool:
    """Whether both sides have words, and the reply few enough."""
    return bool(prepared([(prompt, reply)]))


def prepared(exchanges: Iterable[tuple[str, str]]) -> list[Pair]:
    """The usable exchanges, as words."""
    pairs = (([*map(sys.intern, heard(prompt))], [*map(sys.intern, split(reply))]) for prompt, reply in exchanges)
    return [(prompt, reply) for prompt, reply in pairs if prompt and 0 < len(reply) <= LONGEST_REPLY]


def everyday_exchanges() -> list[tuple[str, str]]:
    """Every prompt of the everyday set, with each of its replies."""
    lines = (files("alison.data") / "steve" / "everyday.txt").read_text(encoding="utf-8").splitlines()
    groups = [[side.split("|") for side in line.split(" => ")] for line in lines if not line.startswith("#")]
    return [(prompt, reply) for prompts, replies in groups for prompt in prompts for reply in replies]


def everyday(count: int, rng: random.Random) -> list[Pair]:
    """So many everyday pairs, their prompts dressed in the ways that people type them."""

    def dressed(prompt: Sentence) -> Sentence:
        words = list(prompt)
        if words[-1].isalnum():
            marks = ["?"] if _ASKING.match(" ".join(words)) else [".", "!"]
            words += rng.choices([[], [rng.choice(marks)], [rng.choice(_AFTER)]], [4, 5, len(words) > 1])[0]
        return [*rng.choice(_BEFORE).split(), *words] if len(prompt) > 2 and rng.random() < 0.12 else words

    return [(dressed(prompt), reply) for prompt, reply in rng.choices(prepared(everyday_exchanges()), k=count)]


def finished(reply: Sentence) -> Sentence:
    """The reply with a closing mark."""
    if not reply[-1][-1].isalnum():
        return reply
    start = max((place + 1 for place, word in enumerate(reply) if word in STOPS), default=0)
    return [*reply, "?" if _ASKING.match(" ".join(reply[start:])) else "."]
