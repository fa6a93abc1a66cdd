"""Trains a stage, for as long as it is allowed. Run again, it goes on from its checkpoint."""

import logging
import time
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from .losses import window_losses
from .model.reader import Reader
from .sample import Sample
from .stages import Stage
from .stream import Position, Stream
from .trust import TRUST, marking_chances
from .window import Window
from .words import Vocabulary

BATCH_PIECES = 1000
GUESS_AFTER = 250_000
REPORT_SECONDS = 120

log = logging.getLogger(__name__)


def _rate_of(weight: str) -> float:
    """As a multiple of the encoder's."""
    if weight.startswith(("properties.described", "properties.any")):
        # A step of these moves every property's logit at once.
        return 0.3
    return 1 if weight.startswith("encoder.") and "shapes" not in weight else 4


@dataclass
class Progress:
    pieces: dict[str, int] = field(default_factory=dict)
    """Trained on, by stage."""
    position: Position = field(default_factory=Position)

    @classmethod
    def of(cls, saved: dict[str, Any]) -> "Progress":
        return cls(saved["pieces"], Position(**saved["position"]))


class Trainer:
    def __init__(self, reader: Reader, progress: Progress, checkpoint: Path) -> None:
        self.reader, self.progress, self.checkpoint = reader, progress, checkpoint
        self.before: list[torch.Tensor] = []
        """The weights at the start of a stage that keeps only a share of its change."""
        trained = [(name, weight) for name, weight in reader.named_parameters() if weight.requires_grad]
        self.weights = [weight for _, weight in trained]
        groups = [
            {"params": [weight for name, weight in trained if _rate_of(name) == scale], "scale": scale}
            for scale in sorted({_rate_of(name) for name, _ in trained})
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-7, weight_decay=0.01, fused=True)
        if checkpoint.exists():
            saved = torch.load(checkpoint, map_location=self.weights[0].device)
            reader.load_state_dict(saved["reader"])
            self.optimizer.load_state_dict(saved["optimizer"])
            self.progress, self.before = Progress.of(saved["progress"]), saved["before"]

    def save(self) -> None:
        state = {
            "reader": self.reader.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "progress": asdict(self.progress),
            "before": self.before,
        }
        torch.save(state, partial := self.checkpoint.with_suffix(".partial"))
        partial.replace(self.checkpoint)

    def step(self, windows: list[Window], marking: dict[str, torch.Tensor], rate: float) -> Counter[str]:
        device, lengths = self.weights[0].device, [len(window.pieces) for window in windows]
        pieces = torch.tensor([piece for window in windows for piece in window.pieces], device=device)
        shapes = torch.tensor([shape for window in windows for shape in window.shapes], device=device)
        states = self.reader.encoder(pieces, shapes, lengths).split(lengths)
        property_weights = self.reader.properties.weights()
        may_guess = sum(self.progress.pieces.values()) > GUESS_AFTER
        losses = [
            (task, TRUST[window.corpus].weight * loss)
            for window, own in zip(windows, states, strict=True)
            for task, loss in window_losses(
                self.reader, window, own, property_weights, marking[window.corpus], may_guess
            ).items()
        ]
        self.optimizer.zero_grad()
        torch.autograd.backward(torch.stack([loss for _, loss in losses]).sum() / BATCH_PIECES)
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0, error_if_nonfinite=True, foreach=True)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["scale"]
        self.optimizer.step()
        totals = Counter({"pieces": sum(lengths)})
        for task, loss in losses:
            totals[task] += round(100 * loss.item())
        return totals

    def train(
        self, name: str, stage: Stage, samples: list[Sample], vocabulary: Vocabulary, deadline: float
    ) -> bool:
        """Whether the stage has ended."""
        stream, marking = (
            Stream(samples, vocabulary, stage.shares, self.progress.position),
            marking_chances(samples),
        )
        done = self.progress.pieces
        if stage.kept < 1 and not done.get(name):
            self.before = [weight.detach().clone() for weight in self.weights]
        totals: Counter[str] = Counter()
        reported = time.monotonic()
        while done.setdefault(name, 0) < stage.pieces and time.monotonic() < deadline:
            windows: list[Window] = []
            while sum(len(window.pieces) for window in windows) < BATCH_PIECES:
                windows.append(stream.next())
            totals += self.step(windows, marking, stage.rate_at(done[name]))
            done[name] += sum(len(window.pieces) for window in windows)
            if (seconds := time.monotonic() - reported) > REPORT_SECONDS:
                pieces = totals.pop("pieces")
                losses = ", ".join(f"{task} {total / pieces:.2f}" for task, total in sorted(totals.items()))
                log.info(
                    "%s: %d of %d pieces, %d a second. Loss per 100: %s",
                    name,
                    done[name],
                    stage.pieces,
                    pieces / seconds,
                    losses,
                )
                self.save()
                totals, reported = Counter(), time.monotonic()
        has_ended = done[name] >= stage.pieces
        if has_ended and stage.kept < 1 and self.before:
            for weight, before in zip(self.weights, self.before, strict=True):
                weight.detach().lerp_(before, 1 - stage.kept)
            self.before = []
        self.save()
        return has_ended
