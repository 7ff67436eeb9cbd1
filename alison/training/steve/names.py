"""Learn which words and phrases people write with capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from alison.engines.steve.words import LONGEST_NAME, TYPED

_CAPITALISED = r"(?!I(?!\S)|I')[a-z]?[A-Z]\S*"
_NAME = re.compile(rf"(?<!\S){_CAPITALISED}(?: (?:(?:of|the|and|in|a|to|on) ){{0,2}}{_CAPITALISED})*")
_AS_PART = 0.1
"""How much it says about a word that it has a capital in a longer name, as "red" has in Red Hot Chili Peppers."""
_FEWEST = 4


def _sentences(texts: Iterable[str]) -> Iterator[list[str]]:
    for text in texts:
        if text[:1].isupper() and not text.isupper():
            yield from filter(None, (TYPED.findall(each) for each in re.split(r'[.?!:"]', text)))


def capitals(texts: Iterable[str], words: Sequence[str]) -> dict[str, str]:
    """The usual form of each name that is made of these words, among people who use capitals."""
    sentences, known = list(_sentences(texts)), set(words)
    votes: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for sentence in sentences:
        # A capital that opens a sentence says nothing.
        for name in (found[0] for found in _NAME.finditer(" ".join(sentence)) if found.start()):
            votes[name.lower()][name] += 1
            for part in name.split():
                votes[part.lower()][part] += _AS_PART
    plain: Counter[str] = Counter()
    for first, *rest in sentences:
        sentence = [first.lower(), *rest]
        spans = (sentence[at : at + n] for n in range(2, LONGEST_NAME + 1) for at in range(len(sentence) - n + 1))
        plain.update(filter(votes.__contains__, [*rest, *map(" ".join, spans)]))
    usual = {key: max(forms, key=forms.__getitem__) for key, forms in votes.items() if known.issuperset(key.split())}
    usual = {key: form for key, form in usual.items() if form != key and votes[key][form] > plain[key]}
    singles = {key: form for key, form in usual.items() if " " not in key}
    phrases = {
        key: form for key, form in usual.items() if key.count(" ") < LONGEST_NAME and votes[key][form] >= _FEWEST
    }
    # A phrase is kept only where its words' own forms do not give it.
    return singles | {k: form for k, form in phrases.items() if [singles.get(w, w) for w in k.split()] != form.split()}
