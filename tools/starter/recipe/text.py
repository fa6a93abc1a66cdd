"""A labelled text, which is what every corpus is read into."""

from dataclasses import dataclass, field


@dataclass
class Mention:
    """Its offsets count code points in a `Text`, and words in a `Sample`."""

    start: int
    end: int
    kinds: str
    """It is one of these."""
    thing: int | None
    """None where the corpus does not say what it refers to."""


@dataclass
class Fact:
    subject: int
    property: str
    value: int
    qualifiers: list[tuple[str, int]] = field(default_factory=list)
    belief: float | None = 1.0
    """How sure it is. None marks a fact that is neither taught nor held against the model."""
    roles: list[str] = field(default_factory=list)
    """The qualifier properties that were looked for, so that their absence is a negative."""
    ended: bool = False
    evidence: list[int] = field(default_factory=list)
    """Its sentences, in a corpus that says."""


@dataclass
class Text:
    corpus: str
    text: str
    mentions: list[Mention]
    facts: list[Fact]
    title: str = ""
    section: str = ""
    subject: int | None = None
    """The thing that the title names."""
    judged: list[str] = field(default_factory=list)
    """Properties of which this text has every fact marked, beyond those of which its corpus has."""
    sentences: list[int] = field(default_factory=list)
    """Where each starts, in a corpus that says."""
    held_out: bool = False
    judged_of_subject: dict[str, float] = field(default_factory=dict)
    """By property, the chance that a fact of the title's subject is marked."""
