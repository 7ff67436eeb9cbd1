"""A network that is ready for its first step."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch

from alison.training.steve.batches import Pair, vocabulary
from alison.training.steve.network import Sandwich
from alison.training.steve.settings import Settings
from alison.training.steve.teaching import principal

if TYPE_CHECKING:
    from alison.training.vectors import WordVectors


def fresh(settings: Settings, pairs: Sequence[Pair], vectors: "WordVectors | None" = None) -> Sandwich:
    """A sandwich for the words of these pairs, whose table starts from pretrained vectors if there are any."""
    torch.manual_seed(settings.seed)
    net = Sandwich(settings, vocabulary((side for pair in pairs for side in pair), settings.known))
    counts = Counter(word for _, reply in pairs for word in reply)
    said = torch.tensor([len(pairs), len(pairs) / 5, *(counts[word] for word in net.words[2 : net.spoken])])
    with torch.no_grad():
        net.decoder.bias.copy_((said + 1).log() - (said + 1).log().mean())
        if vectors:
            given = torch.from_numpy(vectors.of([word.partition("'")[0] for word in net.words]))
            found = given.any(1)
            given = principal(given[found], settings.width)
            net.table.weight[found] = 0.2 * net.table.weight[found] + 0.25 * settings.width**0.5 * given
    return net
