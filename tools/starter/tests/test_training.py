import json
from dataclasses import replace

import pytest
import torch

from recipe.checkpoint import load_served, save_unserved
from recipe.export import export
from recipe.inventory import HOME, PROPERTIES
from recipe.losses import relation_loss
from recipe.markup import parse_passage
from recipe.model.reader import Reader
from recipe.pairing import Pairing
from recipe.pretrained import pretrained_file, vocabulary_in
from recipe.sample import sample_of
from recipe.stages import Stage
from recipe.train import Progress, Trainer
from recipe.trust import PROPERTY_INDEX
from recipe.window import window_of
from recipe.words import WORD, Vocabulary, shape_of

SAMPLE = sample_of(
    parse_passage("[p1 Runa] left, and [>p1 she] wed [p2 Ivar] in [t1 1901].\n= p1 P26 p2 P580 t1")
)
UNMARKED = torch.zeros(len(PROPERTIES))


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(pretrained_file("vocab.txt"))


def test_words_are_cut_as_the_product_cuts_them(vocabulary):
    fixture = json.loads((HOME / "../../test/fixtures/word-pieces.json").read_text(encoding="utf-8"))
    assert [[shape_of(word), *vocabulary.pieces(word)] for word in WORD.findall(fixture["text"])] == fixture[
        "words"
    ]


def test_a_sure_fact_that_is_not_marked_costs_much_only_in_a_complete_corpus(vocabulary):
    def cost(corpus):
        window = window_of([replace(SAMPLE, corpus=corpus, facts=[])], vocabulary)
        pairing = Pairing(window.mentions, across_parts=False)
        logits = torch.full((len(pairing.bags), len(PROPERTIES)), -30.0)
        logits[0, PROPERTY_INDEX["P26"]] = 8
        return relation_loss(window, pairing, logits, UNMARKED).item()

    assert cost("passages") == pytest.approx(8, abs=0.01)
    assert cost("distant") < 0.1


def test_a_stage_keeps_its_share_of_its_change_and_takes_that_only_once(vocabulary, tmp_path):
    def change(kept):
        torch.manual_seed(0)
        trainer = Trainer(Reader(), Progress(), tmp_path / f"{kept}.pt")
        before = trainer.reader.properties.bias.detach().clone()
        stage = Stage(1, (0.1, 0.1), {"passages": 1}, kept)
        for _ in range(2):
            assert trainer.train("only", stage, samples, vocabulary, float("inf"))
        return (trainer.reader.properties.bias.detach() - before).abs().sum().item()

    samples = [SAMPLE, replace(SAMPLE, corpus="docred"), replace(SAMPLE, corpus="redocred")]
    assert change(0.25) / change(1) == pytest.approx(0.25, rel=0.01)


def test_every_task_learns_and_a_resumed_run_takes_the_same_step(vocabulary, tmp_path):
    def trainer():
        torch.manual_seed(0)
        reader = Reader()
        reader.encoder.load_pretrained(pretrained_file("model.safetensors"))
        return Trainer(reader, Progress(), tmp_path / "checkpoint.pt")

    def step(one):
        return one.step([window_of([SAMPLE], vocabulary)], {"passages": UNMARKED}, 1e-4)

    running = trainer()
    first, *_, last = (step(running) for _ in range(4))
    assert all(last[task] < first[task] for task in ("spans", "coreference", "relations", "roles"))
    running.save()
    resumed = trainer()
    assert [step(resumed), step(resumed)] == [step(running), step(running)]


def test_training_can_go_on_from_an_exported_encoder(tmp_path):
    torch.manual_seed(0)
    reader, restored = Reader(), Reader()
    with torch.no_grad():
        for weight in reader.parameters():
            weight.normal_(std=0.05)
    export(reader, vocabulary_in(tmp_path), tmp_path)
    save_unserved(reader, tmp_path / "encoder", unserved := tmp_path / "unserved.safetensors")
    load_served(restored, tmp_path / "encoder", unserved, tmp_path)
    assert unserved.stat().st_size < 1_500_000
    for (name, weight), other in zip(reader.named_parameters(), restored.parameters(), strict=True):
        assert (weight - other).norm() < 0.03 * weight.norm(), name
