import inspect
import itertools
import random

import numpy as np
import pytest
import torch

from alison.engines import steve
from alison.engines.steve.decoding import Decoding
from alison.engines.steve.words import join, split
from alison.errors import AlisonError
from alison.training.steve import building, names, pairs, teaching, tuning
from alison.training.steve.autoencoder import autoencode
from alison.training.steve.batches import batch_of
from alison.training.steve.export import export, restore
from alison.training.steve.fresh import fresh
from alison.training.steve.losses import Pass, answer_loss
from alison.training.steve.settings import Settings
from alison.training.steve.trainer import SCHEMES, TUNING, Trainer

SOUNDS = {"cow": "moo", "cat": "mew", "owl": "hoo", "hen": "cluck", "bee": "buzz", "dog": "woof", "ewe": "baa"}
EXCHANGES = [
    (f"{how} the {animal}?", f"It goes {sound}.") for animal, sound in SOUNDS.items() for how in ("and", "now")
]
PAIRS = pairs.prepared(EXCHANGES)
TINY = {"width": 16, "batch": 14, "rate": 0.02, "dropout": 0, "polish": 0}


def batch(net, some=PAIRS):
    return batch_of(some, {word: row for row, word in enumerate(net.words)}, torch.device("cpu"))


def train(settings, *args):
    trainer = Trainer(fresh(settings, PAIRS), *args)
    for stage in SCHEMES[settings.scheme]:
        trainer.run(stage, PAIRS)
    return trainer


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    net, folder = train(Settings(steps=60, **TINY)).net, tmp_path_factory.mktemp("steve")
    export(net, {}, folder)
    return net, folder


def test_a_tiny_sandwich_learns_to_answer(trained):
    network = steve.Network(trained[1])
    assert [steve.answer(network, prompt, random.Random(0)) for prompt, _ in EXCHANGES] == [r for _, r in EXCHANGES]
    assert steve.aptness(network, "and the owl?", ["It goes moo.", "It goes hoo."]).argmax() == 1


def test_the_export_agrees_with_the_torch_model(trained):
    net, folder = trained
    some = [*PAIRS[:3], (["the", "owll", "goes"], ["owll", "hoo"])]
    network, run = steve.Network(folder), Pass(net, batch(net, some))
    assert np.allclose(network.read([prompt for prompt, _ in some]).meanings, run.prompt.detach(), atol=0.15)
    expected = run.surprise(net.middle(run.prompt)[:, 0]).split([len(reply) + 1 for _, reply in some])
    found = [-Decoding(network, prompt).likelihood([reply])[0] for prompt, reply in some]
    assert found == pytest.approx([each.sum().item() for each in expected], rel=0.05, abs=0.05)
    assert tuning.perplexity(restore(folder)[0], PAIRS) == pytest.approx(tuning.perplexity(net, PAIRS), rel=0.01)


@pytest.mark.parametrize(
    ("scheme", "middle", "loss"),
    [("staged", "regression", "meaning"), ("joint", "mixture", "both"), ("end-to-end", "regression", "output")],
)
def test_every_way_of_training_learns(scheme, middle, loss):
    settings = Settings(steps=30, scheme=scheme, middle=middle, loss=loss, attention=False, **TINY)
    before, after = fresh(settings, PAIRS).eval(), train(settings).net
    assert answer_loss(after, batch(after)) < 0.6 * answer_loss(before, batch(before))


def test_a_sandwich_with_attention_learns_to_say_back_as_well_as_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(inspect.getmodule(Trainer), "_SAID_BACK", 0.3)
    building.build(EXCHANGES, Settings(steps=100, **TINY), tmp_path)
    network = steve.Network(tmp_path)
    assert steve.say_back(network, "now the hen?") == ["now", "the", "hen", "?"]
    assert steve.answer(network, "now the hen?", random.Random(0)) == "It goes cluck."


def test_the_encoder_learns_from_a_teacher():
    def teacher(sentences):
        return torch.randn(len(sentences), 24, generator=torch.Generator().manual_seed(0))

    def agreement(teacher_or_none):
        trainer = Trainer(fresh(Settings(steps=30, **TINY), PAIRS))
        trainer.run(TUNING._replace(rate=1), PAIRS, teacher_or_none)
        recited = trainer.net.pupil(Pass(trainer.net, batch(trainer.net)).prompt)
        return torch.cosine_similarity(recited, teaching.Lessons(teacher, PAIRS, 16).of(PAIRS)[:, 0]).mean()

    assert agreement(teacher) > 0.6 > 0.3 > agreement(None)


@pytest.mark.slow
def test_a_teacher_is_loaded_from_a_folder_and_an_empty_one_is_refused(tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import BoW

    with pytest.raises(AlisonError, match="cannot be loaded"):
        teaching.pretrained(str(tmp_path))
    SentenceTransformer(modules=[BoW(["cow", "owl"])]).save(str(tmp_path), create_model_card=False)
    assert teaching.pretrained(str(tmp_path))(["the owl", "a cow"]).tolist() == [[0, 1], [1, 0]]


def test_adopting_words_keeps_the_common_ones_first():
    net = fresh(Settings(**TINY), PAIRS)
    before = net.words
    tuning.adopt(net, [(["cow"], ["zorp", "owl"])], least=1)
    assert net.words == [*before[:-1], "zorp"]


def test_the_autoencoder_says_sentences_back_and_makes_up_more():
    sentences = [" ".join(each) for each in itertools.product(("ka", "lu", "mi"), ("tep", "sor"), ("ano", "ubi", "ez"))]
    model = autoencode(sentences, seed=1, steps=80)
    assert model.reconstruct(sentences) == sentences
    drawn = model.sample(20)
    assert len(set(drawn)) > 5
    assert sum(each in sentences for each in drawn) >= 17


def test_an_interrupted_run_resumes_and_a_strange_checkpoint_is_refused(tmp_path):
    settings, checkpoint = Settings(steps=8, scheme="joint", **TINY), tmp_path / "checkpoint"

    def interrupt(stage, *_):
        if "answers" in stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(settings, interrupt, checkpoint)
    stages = set()
    resumed, whole = train(settings, lambda stage, *_: stages.add(stage), checkpoint), train(settings)
    assert stages == {"Learning answers"}
    assert all(map(torch.equal, resumed.net.parameters(), whole.net.parameters()))
    with pytest.raises(AlisonError, match="other settings"):
        train(settings.model_copy(update={"seed": 1}), interrupt, checkpoint)
    checkpoint.write_text("soup")
    with pytest.raises(AlisonError, match="not a checkpoint"):
        train(settings, interrupt, checkpoint)


def test_a_budget_in_minutes_ends_the_run():
    trainer = Trainer(fresh(Settings(minutes=1e-9, **TINY), PAIRS))
    trainer.run(TUNING, PAIRS)
    assert trainer.steps == 1


def test_tuning_teaches_a_new_word(trained, tmp_path):
    building.tune(trained[1], [("and the cow?", "It goes Zorp.")] * 4, tmp_path, steps=40, rate=0.05)
    assert steve.answer(steve.Network(tmp_path), "and the cow?", random.Random(0)) == "It goes Zorp."


def test_capitals_are_learned_from_the_middle_of_sentences():
    texts = ["Yes, Star Wars, in Utah", "A star is a star", "The wars are wars"] * 6 + ["we saw utah"] * 9
    found = names.capitals(texts, ["we", "saw", "star", "wars", "utah"])
    assert found == {"utah": "Utah", "star wars": "Star Wars"}


def test_a_title_lends_no_capital_to_its_words_or_to_a_plain_phrase():
    titles = ["I saw Beauty and the Beast", "I love Born This Way", "I like You're Welcome", "It is by Red Velvet"] * 8
    plain = ["What a beast, what beauty, born in red velvet", "If you're in, do it this way"] + ["You're welcome"] * 9
    found = names.capitals(titles + plain, split(" ".join(titles + plain)))
    for text in (
        "Yes, a red beast went this way.",
        "Oh, you're welcome.",
        "Try Beauty and the Beast or Born This Way.",
    ):
        assert join(split(text), found) == text


def test_every_everyday_exchange_is_usable():
    assert all(pairs.usable(*each) for each in pairs.everyday_exchanges())
