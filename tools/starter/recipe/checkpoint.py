"""Where training starts from. A work folder's own checkpoint outranks both MiniLM and the committed one."""

import json
from pathlib import Path

import torch

from .inventory import HOME, PROPERTIES
from .model.reader import Reader
from .pretrained import piece_embeddings_in, pretrained_file, vocabulary_in
from .train import Progress, Trainer
from .words import WORD, Vocabulary

WEIGHTS, PROGRESS = HOME / "checkpoint/weights.safetensors", HOME / "checkpoint/progress.json"
LONGEST_DESCRIPTION = 40


def _descriptions(work: Path) -> list[list[int]]:
    vocabulary = Vocabulary(vocabulary_in(work))
    described = json.loads((work / "descriptions.json").read_text(encoding="utf-8"))
    texts = [
        [piece for word in WORD.findall(described[prop]) for piece in vocabulary.pieces(word)]
        for prop in PROPERTIES
    ]
    return [
        [vocabulary.ids["[CLS]"], *text[: LONGEST_DESCRIPTION - 1], vocabulary.ids["[SEP]"]] for text in texts
    ]


def open_trainer(work: Path, afresh: bool = False) -> Trainer:
    reader, progress, own = Reader(), Progress(), work / "checkpoint.pt"
    if afresh:
        reader.encoder.load_pretrained(pretrained_file("model.safetensors"))
        reader.describe_properties(_descriptions(work))
    elif not own.exists():
        reader.load(WEIGHTS, piece_embeddings_in(work))
        progress = Progress.of(json.loads(PROGRESS.read_text(encoding="utf-8")))
    return Trainer(reader.to("cuda" if torch.cuda.is_available() else "cpu"), progress, own)


def keep_checkpoint(trainer: Trainer) -> None:
    """It leaves out the optimizer's state, which a new stage's warm-up makes up for."""
    WEIGHTS.parent.mkdir(exist_ok=True)
    trainer.reader.save(WEIGHTS)
    PROGRESS.write_text(json.dumps(trainer.progress, default=vars, indent=2) + "\n", encoding="utf-8")
