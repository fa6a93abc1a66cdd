import torch

from recipe.inventory import ALL_KINDS, KINDS
from recipe.model.layout import Layout
from recipe.model.lists import Lists

WORD, COMMA, AND = 5000, 1010, 1998


def lists_of(text):
    """A letter is a mention of that kind, a dash is any other word, and an ampersand is "and"."""
    at = torch.tensor([n for n, sign in enumerate(text) if sign in ALL_KINDS])
    pieces = torch.tensor([{",": COMMA, "&": AND}.get(sign, WORD) for sign in text])
    return Lists(Layout(pieces, at, at), torch.tensor([ALL_KINDS.index(text[n]) for n in at]))


def test_a_list_is_a_run_of_one_kind():
    lists = lists_of("p,p&p-l,p-l&l")
    assert lists.size.tolist() == [3, 3, 3, 1, 1, 2, 2]
    assert lists.index.tolist() == [0, 1, 2, 0, 0, 0, 1]


def test_pairs_of_two_lists_differ_only_by_whether_their_places_match():
    features = lists_of("p&p--l&l").features(torch.tensor([0, 1, 0, 1]), torch.tensor([2, 3, 3, 2]))
    assert features[0].equal(features[1])
    assert features[2].equal(features[3])
    assert not features[0].equal(features[2])


def test_rivals_are_counted_between_two_mentions():
    features = lists_of("p-l,p-l").features(torch.tensor([0, 0, 2]), torch.tensor([1, 3, 3]))
    assert features[:, len(KINDS) : len(KINDS) + 2].tolist() == [[0, 0], [1, 1], [0, 0]]
