"""CLAIRE's three steps: search the pool, rank the replies, and blend the best."""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alison.engines.claire.blending import Draft, Tree, Way, is_long, wptt
from alison.engines.claire.matcher import Matcher
from alison.engines.claire.pool import ANYONE, Hits, Pool
from alison.engines.claire.query import Query
from alison.engines.claire.words import QUESTION, terms
from alison.engines.wrtt.words import balanced, fingerprint

_CANDIDATES = 400
_BLENDED = 15
_BLENDED_EACH = 5
_CLASSIC_REPLIES = 20_000

# A draft's merit is the matcher's score, from -1 to 1, adjusted by these.
_CLOSENESS, _JARGON, _TRUST = 0.3, 2.0, 0.6
_CROWDING = 0.04
_MISSING_WORD, _EXTRA_WORD = 0.025, 0.005
_STRAY = 0.03
_WAYS = {Way.WHOLE: 0, Way.OPENING: 0, Way.ENDING: 0.06, Way.CROSSING: 0.08, Way.CLIPPED: 0.45}
_CHANCE = 0.015

_GOOD_MERIT = 0.35
_GOOD_TRUST = 0.04


class Reply(NamedTuple):
    """An answer, and the id of each message that it took words from."""

    text: str
    sources: tuple[int, ...]
    good: bool
    """False if the pool held nothing apt, or nothing that was not said lately."""


def classic_reply(pool: Pool, prompt: str) -> str:
    """WPTT over the replies to every prompt that shares a word with this one. Empty if there are none."""
    return wptt(pool.replies(set(terms(prompt)) - {QUESTION}, _CLASSIC_REPLIES))


def reply(
    pool: Pool,
    prompt: str,
    rng: random.Random,
    matcher: Matcher | None = None,
    *,
    previous: str = "",
    recent: Collection[int] = (),
    accept: Callable[[str], bool] | None = None,
) -> Reply | None:
    """The best answer that the pool offers, if any. Without a matcher, the index ranks alone.

    `previous` is the turn before, `recent` holds the fingerprints of answers to avoid, and `accept` may veto.
    """
    query = Query(prompt, previous, pool.index, matcher)
    hits = pool.search(query.weights, _CANDIDATES)
    if not hits.texts:
        return None
    closeness = hits.closeness.clip(max=1)
    trust = query.trust(closeness)
    priors = (_CLOSENESS + _JARGON * query.jargon) * closeness + _TRUST * trust - _CROWDING * _crowding(hits)
    best = _shortlist(hits, _worth(query, hits.texts) + priors)
    tree = Tree([hits.texts[at] for at in best])
    drafts = [*tree.pieces(), *tree.crossings(rng)]
    priors, trust = priors[best].tolist(), trust[best].tolist()
    merits = [
        fit + (priors[draft.sources[0]] + priors[draft.sources[-1]]) / 2 - _WAYS[draft.way] + rng.gauss(0, _CHANCE)
        for draft, fit in zip(drafts, _worth(query, [draft.text for draft in drafts]).tolist(), strict=True)
    ]

    def doubt(draft: Draft) -> float:
        return float(_STRAY * query.strays(draft.text) * (1 - min(trust[source] for source in draft.sources)))

    repeated = None
    for merit, draft in _ranked(drafts, merits, doubt):
        text = draft.text
        if query.echoed_by(text) or not balanced(text) or (accept and not accept(text)):
            continue
        if draft.way is not Way.WHOLE and is_long(text) and pool.holds(text):
            continue
        sources = tuple(int(hits.ids[best[source]]) for source in draft.sources)
        if fingerprint(text) not in recent:
            return Reply(text, sources, merit >= _GOOD_MERIT or trust[draft.sources[0]] >= _GOOD_TRUST)
        repeated = repeated or Reply(text, sources, good=False)
    return repeated


def _worth(query: Query, texts: list[str]) -> NDArray[np.float64]:
    """What each text is worth on its own. Four to nine words are likeliest to be apt; a curt prompt needs fewer."""
    words = np.array([text.count(" ") + 1 for text in texts])
    missing, extra = np.maximum(min(query.words, 4) - words, 0), np.maximum(words - 9, 0)
    return np.asarray(query.fit(texts) - _MISSING_WORD * missing - _EXTRA_WORD * extra)


def _crowding(hits: Hits) -> NDArray[np.float64]:
    """The logarithm of how many of the hits each one's author has: with more tries, anyone would win more often."""
    _, places, shares = np.unique(hits.authors, return_inverse=True, return_counts=True)
    crowding = np.log(np.where(hits.authors == ANYONE, 1, shares[places]))
    return np.asarray(crowding - crowding.min())


def _shortlist(hits: Hits, merits: NDArray[np.float64]) -> list[int]:
    taken: Counter[int] = Counter()
    best = []
    for at in np.argsort(-merits, kind="stable").tolist():
        author = int(hits.authors[at])
        taken[author] += author != ANYONE
        if taken[author] <= _BLENDED_EACH:
            best.append(at)
            if len(best) == _BLENDED:
                break
    return best


def _ranked(drafts: list[Draft], merits: list[float], doubt: Callable[[Draft], float]) -> Iterator[tuple[float, Draft]]:
    """The drafts by their merit less the doubt, which is worked out only for those that could still come first."""
    heap = sorted((-merit, at, False) for at, merit in enumerate(merits))
    while heap:
        cost, at, settled = heapq.heappop(heap)
        if settled:
            yield -cost, drafts[at]
        else:
            heapq.heappush(heap, (cost + doubt(drafts[at]), at, True))
