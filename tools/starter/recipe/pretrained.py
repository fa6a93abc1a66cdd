"""The pretrained encoder. Its vocabulary is kept in the work folder, so that training needs no network."""

import shutil
from pathlib import Path

import torch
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
