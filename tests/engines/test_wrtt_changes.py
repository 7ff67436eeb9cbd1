"""Learning and forgetting in a voice that is already built."""

import random
import tracemalloc
from collections import Counter

import pytest

from alison.engines.wrtt import TooLittleError, UnknownWordError, Voice, imitate, index
from alison.engines.wrtt.words import fingerprint


def messages(rng, count):
    """Few words and short lines, so that copies and case variants are common."""
    words = ["a", "A", "b", "b!", "c", "d", "好", "\ne"]
    return [(at, " ".join(rng.choices(words, k=rng.choice([1, 1, 2, 2, 5, 9])))) for at in range(1, count + 1)]


def contents(voice):
    """All that a walk can draw: under each word, each occurrence's place in its message."""
    found = Counter()
    for name in ("originals", "echoes"):
        for word in voice.words:
            for context in [[word], *([word, following] for following in voice.words)]:
                entries, low, high = voice.find(context, getattr(voice, name))
                for at in (entry & index.POSITION for entry in entries[low:high]):
                    start = voice.opening(at, 99) if voice.tokens[at] else at + 1
                    found[name, *context, at - start, *voice.read(start, voice.tokens.index(0, start))] += 1
    return found


@pytest.mark.parametrize("seed", range(40))
def test_learning_then_forgetting_equals_never_having_learned(seed):
    rng = random.Random(seed)
    everything = messages(rng, 60)
    learned = rng.randrange(40)
    voice, live = Voice(everything[:learned]), dict(everything[:learned])
    while learned < len(everything):
        more = everything[learned : learned + rng.randint(1, 9)]
        learned += len(more)
        voice.add(more)
        live.update(more)
        gone = rng.choices(range(70), k=rng.randrange(18))
        voice.remove(gone)
        live = {at: text for at, text in live.items() if at not in gone}
        if rng.random() < 0.5 or learned == len(everything):
            fresh = Voice(live.items())
            assert contents(voice) == contents(fresh)
            assert (len(voice), voice.distinct) == (len(live), fresh.distinct)
            marks = [fingerprint(text) for _, text in everything]
            assert list(map(voice.wrote, marks)) == list(map(fresh.wrote, marks))


@pytest.mark.parametrize("classic", [False, True])
def test_forgetting_restores_the_distribution(classic):
    kept = [(2, "we like hot soup"), (4, "they like cold tea"), (6, "cats hate cold soup"), (8, "we like hot soup")]
    voice = Voice(sorted([*kept, (1, "WE like hot soup"), (3, "they like secret plans"), (5, "they like cold tea")]))
    voice.add([(9, "cats hate secret soup")])
    voice.remove([1, 3, 5, 9])
    rng = random.Random(0)
    ours, fresh = (Counter(imitate([v], rng, classic=classic) for _ in range(4000)) for v in (voice, Voice(kept)))
    assert ours == pytest.approx(fresh, abs=130)


def test_a_word_counts_at_once_and_goes_with_its_last_copy():
    rng = random.Random(0)
    voice = Voice(messages(rng, 30))
    voice.add([(31, "a b zeppelin c d"), (32, "a b zeppelin c d")])
    for message_id in (31, 32):
        assert "zeppelin" in imitate([voice], rng, about="zeppelin")
        voice.remove([message_id])
    with pytest.raises(UnknownWordError):
        imitate([voice], rng, about="zeppelin")
    voice.remove(range(31))
    with pytest.raises(TooLittleError):
        imitate([voice], rng)


def test_building_in_passes_gives_the_same_voice(monkeypatch):
    texts = messages(random.Random(0), 600)
    whole = contents(Voice(texts))
    monkeypatch.setattr(index, "_PASS_TOKENS", 7)
    assert contents(Voice(texts)) == whole


def test_many_changes_wear_a_voice():
    texts = messages(random.Random(0), 1000)
    voice = Voice(texts[:100])
    voice.add(texts[100:110])
    assert not voice.worn
    voice.add(texts[110:])
    assert voice.worn


@pytest.mark.parametrize("built", [0, 3000])
def test_nbytes_is_near_the_memory_held(built):
    rng = random.Random(0)
    texts = [(at, " ".join(f"w{int(rng.paretovariate(0.3))}" for _ in range(10))) for at in range(1, 3001)]
    Voice(texts[:5])
    tracemalloc.start()
    voice = Voice(texts[:built])
    voice.add(texts[built:])
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert voice.nbytes == pytest.approx(held, rel=0.25)


def test_the_order_in_which_words_were_first_seen_leaves_no_trace():
    kept = [(2, "p q hub red end"), (3, "r s hub green stop"), (4, "t u hub blue halt")]
    voice = Voice([(1, "blue green red"), *kept])
    voice.remove([1])
    rng = random.Random(0)
    ours, fresh = (Counter(imitate([v], rng) for _ in range(4000)) for v in (voice, Voice(kept)))
    assert ours == pytest.approx(fresh, abs=110)
