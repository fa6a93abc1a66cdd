"""Where training starts from. A work folder's own checkpoint outranks both MiniLM and the packaged starter."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from .inventory import HOME, PROPERTIES
from .model.reader import Reader
from .pretrained import pretrained_file, vocabulary_in
from .train import Progress, Trainer
from .words import WORD, Vocabulary

ENCODER = HOME / "../../starter/encoder"
UNSERVED, PROGRESS = HOME / "checkpoint/unserved.safetensors", HOME / "checkpoint/progress.json"
FROZEN = "encoder.pieces.weight"
STEPS, SCALES = "_Transposed_quantized", "_Transposed_scale"
LONGEST_DESCRIPTION = 40

Weights = dict[str, torch.Tensor]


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


def _stored_in(encoder: Path) -> Weights:
    # A machine that only trains need not have ONNX.
    from .served import stored_in

    return stored_in(encoder)


def _restored(stored: Weights) -> Weights:
    """A matrix has lost all but seven bits of each weight, which training soon makes up for."""
    names = [name.removesuffix(STEPS) for name in stored if name.endswith(STEPS)]
    matrices = {name: (stored[name + STEPS] * stored[name + SCALES]).T for name in names}
    return stored | matrices | {FROZEN: stored["steps"] * stored["scales"]}


def save_unserved(reader: Reader, encoder: Path, path: Path) -> None:
    """The few weights that its graphs lack, in float16."""
    served = _restored(_stored_in(encoder))
    save_file(
        {name: weight.half() for name, weight in reader.state_dict().items() if name not in served}, path
    )


def load_served(reader: Reader, encoder: Path, unserved: Path, work: Path) -> None:
    """The work folder keeps what was read from the graphs, so that it can travel."""
    if not (copy := work / "served.safetensors").exists():
        work.mkdir(parents=True, exist_ok=True)
        save_file(_stored_in(encoder), copy)
    # A weight that the recipe has gained since starts as it would afresh.
    weights = reader.state_dict() | _restored(load_file(copy)) | load_file(unserved)
    reader.load_state_dict({name: weights[name] for name in reader.state_dict()})


def open_trainer(work: Path, afresh: bool = False) -> Trainer:
    reader, progress, own = Reader(), Progress(), work / "checkpoint.pt"
    if afresh:
        reader.encoder.load_pretrained(pretrained_file("model.safetensors"))
        reader.describe_properties(_descriptions(work))
    elif not own.exists():
        load_served(reader, ENCODER, UNSERVED, work)
        progress = Progress.of(json.loads(PROGRESS.read_text(encoding="utf-8")))
    return Trainer(reader.to("cuda" if torch.cuda.is_available() else "cpu"), progress, own)


def keep_checkpoint(trainer: Trainer) -> None:
    """It leaves out the optimizer's state, which a new stage's warm-up makes up for."""
    UNSERVED.parent.mkdir(exist_ok=True)
    save_unserved(trainer.reader, ENCODER, UNSERVED)
    PROGRESS.write_text(json.dumps(trainer.progress, default=vars, indent=2) + "\n", encoding="utf-8")
