"""Confidence scores beside classic, VADER and four simple cues: python -m benchmarks.confidence --data FOLDER"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from alison.engines.confidence import Scorer, split
from alison.training.confidence import sentences
from alison.training.confidence.network import CUES

ROOT = Path(__file__).parent.parent
SETS = ("rizzerator", "hedges", "pei")
HEDGES, BOOSTERS = (frozenset(cue.split()) for cue in CUES[:2])

Method = Callable[[Sequence[str]], Sequence[float]]


def cues(texts: Sequence[str]) -> np.ndarray:
    """A constant, a question mark, an exclamation mark, and the counts of hedges and of boosters."""
    counts = ([sum(word in kind for word in split(text)) for kind in (HEDGES, BOOSTERS)] for text in texts)
    return np.array([[1, "?" in text, "!" in text, *count] for text, count in zip(texts, counts, strict=True)], float)


def cross_validated_cues(ratings: Sequence[float], texts: Sequence[str]) -> np.ndarray:
    """The four cues at their best: each tenth of a set is scored with weights fitted to the rest of that set."""
    features, folds, scores = cues(texts), np.arange(len(texts)) % 10, np.zeros(len(texts))
    for fold in range(10):
        weights = np.linalg.lstsq(features[folds != fold], np.array(ratings)[folds != fold])[0]
        scores[folds == fold] = features[folds == fold] @ weights
    return scores


def milliseconds(method: Method, batches: Sequence[Sequence[str]]) -> list[float]:
    """The CPU time of each batch."""
    times = []
    for batch in batches:
        start = time.process_time()
        method(batch)
        times.append(1000 * (time.process_time() - start))
    return times


def main() -> None:
    """Print correlations, the share of pairs in order, and times."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=ROOT / "models" / "confidence")
    options = parser.parse_args()
    folder = options.data / "confidence" if (options.data / "confidence").is_dir() else options.data
    scorer, vader = Scorer(options.model), SentimentIntensityAnalyzer()
    own_ratings, own_texts = zip(*sentences.rated(), strict=True)
    weights = np.linalg.lstsq(cues(own_texts), own_ratings)[0]
    methods: dict[str, Method] = {
        "default": lambda texts: scorer.scores([split(text) for text in texts]),
        "classic": lambda texts: [scorer.classic(split(text)) for text in texts],
        "VADER": lambda texts: [vader.polarity_scores(text)["compound"] for text in texts],
        "four cues": lambda texts: cues(texts) @ weights,
    }
    sets = [tuple(zip(*sentences.read(folder / f"{name}.dev.tsv"), strict=True)) for name in SETS]
    lines = (ROOT / "data" / "confidence" / "pairs.tsv").read_text(encoding="utf-8").splitlines()
    higher, lower = zip(*(line.split("\t") for line in lines), strict=True)
    everything = [text for _, texts in sets for text in texts]
    print(f"{'':22}", *(f"{name:>10}" for name in (*SETS, "pairs", "median ms", "p99 ms", "texts/s")))
    for name, method in methods.items():
        figures = [statistics.correlation(ratings, list(method(texts))) for ratings, texts in sets]
        figures.append(np.mean(np.greater(method(higher), method(lower))))
        figures += np.percentile(milliseconds(method, [[text] for text in everything]), [50, 99]).tolist()
        (bulk,) = milliseconds(method, [everything])
        print(f"{name:22}", *(f"{each:10.3f}" for each in figures), f"{1000 * len(everything) / bulk:10,.0f}")
    fitted = [statistics.correlation(ratings, cross_validated_cues(ratings, texts).tolist()) for ratings, texts in sets]
    print(f"{'four cues, fitted':22}", *(f"{each:10.3f}" for each in fitted))
    high, low = np.array(methods["default"](higher)), np.array(methods["default"](lower))
    print(
        f"Of the pairs, {np.mean(high > 4):.0%} of boasts are above 4 and {np.mean(low < 2.2):.0%} of doubts below 2.2."
    )


if __name__ == "__main__":
    main()
