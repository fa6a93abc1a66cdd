"""Fits the starter's calibration, by logistic regression, to the held-out texts that mark every fact."""

import json

import torch

from .inventory import HOME
from .judge import Verdict

COMPLETE = ("passages", "redocred")
NEWTON_STEPS = 25
UNMARKED = 0.3
"""Even these texts leave stated facts unmarked, so the fit runs low. This was chosen on Re-DocRED's held-out lines."""


def _fit(rows: list[list[float]], are_right: list[bool]) -> list[float]:
    """A weight for each column, and then the bias."""
    inputs, targets = torch.tensor([[*row, 1.0] for row in rows]), torch.tensor(are_right).float()
    weights = torch.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = (inputs @ weights).sigmoid()
        curvature = inputs.T @ (inputs * (chances * (1 - chances)).unsqueeze(1)) + torch.eye(len(weights))
        weights -= torch.linalg.solve(curvature, inputs.T @ (chances - targets) + weights)
    return [round(weight, 2) for weight in weights.tolist()]


def update_calibration(verdicts: list[Verdict]) -> None:
    judged = [(v.found, v.is_right, v.is_qualifier) for v in verdicts if v.found and v.corpus in COMPLETE]
    facts = [(row, is_right) for row, is_right, is_qualifier in judged if not is_qualifier]
    qualifiers = [(row, is_right) for row, is_right, is_qualifier in judged if is_qualifier]
    slope, *rivals, bias = _fit(
        [[row["logit"], *row["rivalry"].values()] for row, _ in facts], [is_right for _, is_right in facts]
    )
    of_qualifiers = _fit([[row["logit"]] for row, _ in qualifiers], [is_right for _, is_right in qualifiers])
    path = HOME / "calibration.json"
    calibration = json.loads(path.read_text(encoding="utf-8")) | {
        "facts": {"slope": slope, "bias": round(bias + UNMARKED, 2)},
        "qualifiers": dict(zip(("slope", "bias"), of_qualifiers, strict=True)),
        # The decoder measures a rival's lead after the slope is applied.
        "rivals": {
            name: round(weight / slope, 2)
            for name, weight in zip(facts[0][0]["rivalry"], rivals, strict=True)
        },
    }
    path.write_text(json.dumps(calibration, indent=2) + "\n", encoding="utf-8")
