import pytest
import torch

from recipe.corpora.articles import text_of
from recipe.inventory import PROPERTIES
from recipe.losses import relation_loss
from recipe.pairing import Pairing
from recipe.sample import sample_of
from recipe.trust import PROPERTY_INDEX
from recipe.window import window_of
from recipe.words import Vocabulary

BAND, RUNA, IVAR, LUNSBY = range(4)
ROW = {
    "title": "The Gulls",
    "section": "History",
    "text": "Runa joined, and met Ivar in Lunsby.",
    "isHeldOut": False,
    "subject": "band",
    "mentions": [
        {"start": 0, "end": 4, "thing": "runa", "kind": "person"},
        {"start": 21, "end": 25, "thing": "ivar", "kind": "person"},
        {"start": 29, "end": 35, "thing": "lunsby"},
    ],
    "facts": [
        {"property": "P527", "value": "runa", "isStated": True, "qualifiers": [], "roles": []},
        {"property": "P740", "value": "lunsby", "isStated": False, "qualifiers": [], "roles": []},
    ],
    "properties": {"P527": True, "P740": True},
}


def test_a_value_takes_the_kinds_of_its_property():
    assert [mention.kinds for mention in text_of(ROW).mentions] == ["p", "p", "l"]


def test_only_the_subjects_facts_are_judged(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\n[CLS]\n[SEP]\n")
    window = window_of([sample_of(text_of(ROW))], Vocabulary(tmp_path / "vocab.txt"))
    pairing = Pairing(window.mentions, across_parts=False)
    logits = torch.zeros(len(pairing.bags), len(PROPERTIES), requires_grad=True)
    (slopes,) = torch.autograd.grad(
        relation_loss(window, pairing, logits, torch.zeros(len(PROPERTIES))), logits
    )

    def slope(subject, prop, value):
        return slopes[pairing.bags[subject, value], PROPERTY_INDEX[prop]].item()

    assert slope(BAND, "P527", RUNA) < 0
    assert slope(BAND, "P740", LUNSBY) == pytest.approx(0)
    assert slope(BAND, "P527", IVAR) == slope(IVAR, "P361", BAND) > 0.3
    assert 0 < slope(RUNA, "P527", IVAR) == slope(BAND, "P112", IVAR) < 0.01
