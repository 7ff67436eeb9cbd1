import random
import shutil
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from alison.engines.piemanese.lexicon import Lexicon
from alison.engines.piemanese.translator import LEXICON, Translator
from alison.errors import AlisonError
from alison.training.piemanese import corpus, stages

SHIPPED = Path(str(files("alison.models"))) / "piemanese"


def test_training_learns_from_the_labelled_text(tmp_path):
    with np.load(SHIPPED / LEXICON) as arrays:
        lexicon = Lexicon(arrays)
    tweets = [
        [("the", "the"), ("zup", "soup"), ("is", "is"), (word, word)] for word in ("hot", "cold", "good", "here") * 6
    ]
    text = corpus.Corpus([], ["I think you should play the game.", "What do you want for dinner?"], tweets)
    assert "24 tweets" in stages.train(text, lexicon, tmp_path, seed=0, speakers=2)
    shutil.copy(SHIPPED / LEXICON, tmp_path)
    assert Translator.load(tmp_path).translate(["the zup is warm"])[0].text == "the soup is warm"


def test_memory_drops_deletions_and_unexpanded_initialisms(tmp_path):
    path = tmp_path / "tweets.norm"
    path.write_text("u\tyou\nidk\tidk\n@newt\t@newt\n\nu\tyour\nsome\tsomeone\none\t\nu\tyou\n")
    assert corpus.memorise(corpus.read_norm(path)) == {"some": {"someone": 1}, "u": {"you": 2, "your": 1}}


def test_missing_data_is_named(tmp_path):
    with pytest.raises(AlisonError, match=r"train\.tsv\.gz"):
        corpus.read(tmp_path, random.Random(0))
