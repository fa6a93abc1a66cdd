import pytest

from recipe.augment import excerpt
from recipe.closure import close
from recipe.inventory import HOME
from recipe.judge import judge
from recipe.markup import MarkupError, check, parse_passage
from recipe.report import Score
from recipe.sample import Sample, sample_of
from recipe.text import Fact, Mention

PASSAGE = """# [p1 Runa Holm] | Life
[>p1 She] was [r1 Mayor of [l1 Lunsby]] from [t1 1901], and married [p2 Ivar Ness].
= p1 P39 r1 P580 t1 ended; p1 P26 p2; ? p1 P551 l1"""


def test_every_passage_is_well_formed():
    paths = sorted((HOME / "passages").glob("*.txt"))
    assert paths
    assert check(paths) == []


def test_a_passage_becomes_words_mentions_and_facts():
    sample = sample_of(parse_passage(PASSAGE))
    assert (sample.title, sample.section, sample.subject) == (["Runa", "Holm"], ["Life"], 0)
    assert [(" ".join(sample.words[m.start : m.end]), m.kinds, m.thing) for m in sample.mentions] == [
        ("She", ">", 0),
        ("Mayor of Lunsby", "r", 1),
        ("Lunsby", "l", 2),
        ("1901", "t", 3),
        ("Ivar Ness", "p", 4),
    ]
    assert [(f.property, f.qualifiers, f.belief, f.ended) for f in sample.facts] == [
        ("P39", [("P580", 3)], 1, True),
        ("P26", [], 1, False),
        ("P551", [], None, False),
    ]


@pytest.mark.parametrize(
    ("passage", "reason"),
    [
        ("[p1 Runa] left.", "ends with one line"),
        ("[p1 Runa left.\n=", "left open"),
        ("[p1 Runa] left.\n= p1 P19 l1", "l1 is not marked"),
        ("[p1 Runa] left [l1 Dale].\n= l1 P19 p1", "must be of a kind"),
    ],
)
def test_a_faulty_passage_is_named(passage, reason):
    with pytest.raises(MarkupError, match=reason):
        parse_passage(passage)


def test_an_inverse_is_taught_and_a_consequence_is_not_held_against_the_model():
    text = parse_passage(
        "[p1 A], [p2 B], [p3 C]; [l1 D], [l2 E], [l3 F].\n= p1 P22 p3; p2 P22 p3; l1 P131 l2; l2 P17 l3"
    )
    close([text], [])
    beliefs = {(f.subject, f.property, f.value): f.belief for f in text.facts}
    assert (beliefs[2, "P40", 0], beliefs[0, "P3373", 1], beliefs[3, "P17", 5]) == (1, None, None)


def test_an_excerpt_forgets_the_facts_that_rest_on_other_sentences():
    facts = [
        Fact(0, "P19", 1, evidence=[0, 2]),
        Fact(0, "P20", 1, evidence=[1]),
        Fact(2, "P551", 1, evidence=[0, 2]),
    ]
    sample = Sample(
        "docred", list("abcdef"), [Mention(4, 5, "l", 1)], facts, ["a"], subject=0, sentences=[0, 2, 4]
    )
    cut = excerpt(sample, 2, 3)
    assert (cut.words, cut.mentions[0].start, [fact.belief for fact in cut.facts]) == (
        ["e", "f"],
        0,
        [1, None, None],
    )


def test_the_judge_counts_right_wrong_and_missed_facts_and_passes_over_unknown_ones():
    def found(prop, value, qualifiers=()):
        ends = {"subject": {"label": "Runa Holm"}, "value": {"type": "entity", "label": value}}
        return ends | {
            "property": prop,
            "qualifiers": qualifiers,
            "confidence": 0.9,
            "evidence": [{"pageId": "0"}],
        }

    start = {"property": "P580", "value": {"type": "time", "time": "+1902-00-00T00:00:00Z"}}
    facts = [found("P39", "Mayor of Lunsby", [start]), found("P551", "Lunsby"), found("P19", "Lunsby")]
    verdicts = judge([parse_passage(PASSAGE)], facts)
    assert Score.of([v for v in verdicts if not v.is_qualifier]) == Score(right=1, found=2, wanted=2)
    assert Score.of([v for v in verdicts if v.is_qualifier]) == Score(right=0, found=1, wanted=1)
