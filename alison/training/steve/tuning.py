"""Carry a trained sandwich further: new words, the pairs that suit it best, and a measure of how it does."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import torch

from alison.engines.steve.words import MARKERS, RARE, letters
from alison.training.steve.batches import Pair, batch_of
from alison.training.steve.losses import Pass, odds
from alison.training.steve.network import Sandwich
from alison.training.steve.pairs import finished
from alison.training.steve.trainer import precision

_AT_ONCE = 512
_SHORT = range(3, 16)
_APT_SHARE = 0.5


@torch.no_grad()
def adopt(net: Sandwich, pairs: Sequence[Pair], least: int = 3) -> None:
    """Give the words that these pairs often use a row in the table, in the place of its rarest ones."""

    def frequent(side: int, most: int) -> list[str]:
        return [word for word, n in Counter(w for pair in pairs for w in pair[side]).most_common(most) if n >= least]

    rows = {word: row for row, word in enumerate(net.words)}
    spoken = list(dict.fromkeys([*MARKERS, *frequent(1, net.spoken // 2), *net.words]))[: net.spoken]
    # The table stays in order of frequency, by which common words are told from uncommon ones.
    spoken.sort(key=lambda word: rows.get(word, len(rows)))
    words = list(dict.fromkeys([*spoken, *frequent(0, (len(rows) - net.spoken) // 2), *net.words]))[: len(rows)]
    device = net.decoder.bias.device
    old = torch.tensor([rows.get(word, RARE) for word in words], device=device)
    table = net.table.weight[old]
    if new := [word for word in words if word not in rows]:
        unseen = torch.tensor([word not in rows for word in words], device=device)
        table[unseen] = net.guess(net.speller.encode(torch.from_numpy(letters(new)).to(device)))
    net.table.weight.copy_(table)
    biases = dict(zip(net.words, net.decoder.bias.tolist(), strict=False))
    rarest = min(biases.values())
    net.decoder.bias.copy_(torch.tensor([biases.get(word, rarest) for word in spoken]))
    net.words = words


def _passes(net: Sandwich, pairs: Sequence[Pair]) -> Iterator[Pass]:
    table, device = {word: row for row, word in enumerate(net.eval().words)}, net.decoder.bias.device
    for start in range(0, len(pairs), _AT_ONCE):
        yield Pass(net, batch_of(pairs[start : start + _AT_ONCE], table, device))


@torch.no_grad()
def apt(net: Sandwich, pairs: Sequence[Pair]) -> list[Pair]:
    """The short replies that follow most plainly from their prompt alone, as the middle judges.

    Half of any conversation answers something said earlier, and a network that imitates that half changes the subject.
    """
    spoken = set(net.words[: net.spoken])
    pairs = [(p, r) for p, r in pairs if len(r) in _SHORT and spoken.issuperset({*r} - {*p}) and '"' not in r]
    # The pairs of one conversation are dealt apart, so that each reply is weighed against strangers' prompts.
    hands = len(pairs) // _AT_ONCE + 1
    pairs = [pair for hand in range(hands) for pair in pairs[hand::hands]]
    merits: list[float] = []
    with precision(net):
        for run in _passes(net, pairs):
            found = odds(net, net.middle(run.prompt), run.meaning(run.batch.replies))
            merits += found.log_softmax(0).diagonal().tolist()
    best = sorted(range(len(pairs)), key=lambda place: -merits[place])[: math.ceil(_APT_SHARE * len(pairs))]
    return [(pairs[place][0], finished(pairs[place][1])) for place in best]


@torch.no_grad()
def perplexity(net: Sandwich, pairs: Sequence[Pair]) -> float:
    """Among how many words, in effect, the decoder hesitates at each word of these replies."""
    return float(torch.cat([run.surprise(net.middle(run.prompt)[:, 0]) for run in _passes(net, pairs)]).mean().exp())
