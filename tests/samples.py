"""Made-up chat for tests."""

import random


def chatter(word, count=30, seed=0):
    """Distinct messages that splice well. No word stands on both sides of `word`, so every imitation holds it too."""
    starts = ["i really think", "my sister says", "everyone knows that", "nobody told me", "we all agree"]
    middles = ["is better than", "goes well with", "is nothing like", "was made for"]
    ends = ["a wet tuesday", "an old bridge", "two cold kettles", "your best hat", "any other pond"]
    lines = [f"{start} the {word} {middle} {end}" for start in starts for middle in middles for end in ends]
    return random.Random(seed).sample(lines, count)


def files_holding(home, word):
    """The names of the files under `home` in which the word stands."""
    return [file.name for file in home.rglob("*") if file.is_file() and word.encode() in file.read_bytes()]
