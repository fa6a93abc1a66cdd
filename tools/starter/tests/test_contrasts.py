import re
from collections import Counter
from random import Random

from recipe.contrasts import KINDS, generate
from recipe.contrasts.grammar import Draft, Misfit
from recipe.contrasts.wording import rules
from recipe.markup import parse_passage

PASSAGES = list(generate(2400))


def test_every_passage_parses_and_keeps_no_template_syntax():
    for _, passage in PASSAGES:
        assert not re.search(r"[{}<>|@⟦*~¶]|(?<!\d)%|\$\D", parse_passage(passage).text), passage


def test_a_seed_fixes_the_passages():
    assert list(generate(50)) == PASSAGES[:50] != list(generate(50, seed=1))


def test_kinds_are_balanced_and_passages_differ():
    assert Counter(kind for kind, _ in PASSAGES) == dict.fromkeys(KINDS, 200) | dict.fromkeys(
        ("claims", "pairs", "pronouns"), 400
    )
    assert len({passage for _, passage in PASSAGES}) == len(PASSAGES)


def test_facts_name_only_slots_of_their_template():
    for lines in rules().values():
        for words, _, facts in (line.partition(" => ") for line in lines):
            assert all(f"{{{slot}" in words for slot in re.findall(r"\b[a-z]+\d\b", facts)), words


def test_a_clause_that_is_not_asserted_gives_no_sure_fact():
    random, drafts = Random(0), []
    for _ in range(200):
        draft = Draft(random)
        try:
            draft.expand("claims", stance="-")
        except Misfit:
            continue
        drafts.append(draft)
    assert len(drafts) > 100
    assert not any(claim.is_sure for draft in drafts for claim in draft.claims)
