"""The pretrained encoder. What stays frozen of it is kept in the work folder, so that training needs no network."""

import shutil
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"


def pretrained_file(name: str) -> Path:
    # A machine that only trains need not have this package.
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(PRETRAINED, name))


def vocabulary_in(work: Path) -> Path:
    if not (path := work / "vocab.txt").exists():
        work.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(pretrained_file("vocab.txt"), path)
    return path


def in_bytes(table: Tensor) -> tuple[Tensor, Tensor]:
    """Signed bytes, and a scale for each row."""
    scales = table.abs().amax(1, keepdim=True) / 127
    return (table / scales).round().to(torch.int8), scales


def piece_embeddings_in(work: Path) -> Tensor:
    """Kept at a byte a weight, as they are served."""
    if not (path := work / "pieces.safetensors").exists():
        exact = load_file(pretrained_file("model.safetensors"))["embeddings.word_embeddings.weight"]
        steps, scales = in_bytes(exact)
        work.mkdir(parents=True, exist_ok=True)
        save_file({"steps": steps, "scales": scales}, path)
    kept = load_file(path)
    return kept["steps"] * kept["scales"]
