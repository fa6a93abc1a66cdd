"""Packs all that training needs into one small folder, which can travel to a machine with no network."""

import json
import lzma
from pathlib import Path

from . import contrasts
from .closure import close
from .corpora import articles, distant, docred, fire, hyperred, knowledgenet, mentions, passages
from .corpora.files import wikidata_properties
from .inventory import PROPERTIES
from .plain import presume_unqualified
from .sample import Sample, sample_of
from .text import Fact, Mention

SAMPLES = "samples.jsonl.xz"


def write_samples(samples: list[Sample], path: Path) -> None:
    with lzma.open(path, "wt", encoding="utf-8", preset=1) as file:
        file.writelines(json.dumps(sample, default=vars) + "\n" for sample in samples)


def read_samples(path: Path) -> list[Sample]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        samples = []
        for row in map(json.loads, file):
            row["mentions"] = [Mention(**mention) for mention in row["mentions"]]
            row["facts"] = [Fact(**fact) for fact in row["facts"]]
            samples.append(Sample(**row))
        return samples


def pack(data: Path, work: Path) -> None:
    texts = [
        text
        for corpus in (docred, hyperred, knowledgenet, fire, distant, mentions)
        for text in corpus.read(data)
    ]
    samples = [sample_of(text) for text in [*texts, *articles.read(data, work)]]
    close(samples, samples)
    work.mkdir(parents=True, exist_ok=True)
    write_samples(samples, work / SAMPLES)
    described = {
        p["id"]: f"{p['label']}: {p['description']}"
        for p in wikidata_properties(data)
        if p["id"] in PROPERTIES
    }
    (work / "descriptions.json").write_text(json.dumps(described))


def unpack(work: Path) -> list[Sample]:
    """The packed samples, and our own passages, which need no packing to travel."""
    packed = read_samples(work / SAMPLES)
    own = [sample_of(text) for text in (*passages.read(), *contrasts.read())]
    close(own, packed)
    presume_unqualified(samples := packed + own)
    return samples
