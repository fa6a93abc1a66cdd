"""Answers as engine.ts does. Usage: python -m twin DEVICE THREADS FOLDER"""

import json
import sys
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from .batches import Batch, BatchJson
from .model import TABLES, Extractor

STATE_WIDTH = 384


def say(**reply: object) -> None:
    print(json.dumps(reply), flush=True)


device, threads, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
if device == "cuda" and not torch.cuda.is_available():
    say(absent="PyTorch finds no CUDA device")
    sys.exit()
torch.set_num_threads(threads)
torch.set_flush_denormal(True)
torch.backends.cudnn.allow_tf32 = False

workload = json.loads((folder / "workload.json").read_text())
shapes, sizes, rates = dict(workload["shapes"]), workload["sizes"], workload["rates"]
values = torch.frombuffer(bytearray((folder / "weights.bin").read_bytes()), dtype=torch.float32)
parts = torch.split(values, [rows * columns for rows, columns in shapes.values()])
weights = {name: part.view(shapes[name]) for name, part in zip(shapes, parts, strict=True)}
heights = {name: shapes[name][0] for name in TABLES if name in shapes}
encoded = torch.frombuffer(bytearray((folder / "states.bin").read_bytes()), dtype=torch.int8)
states = encoded.view(-1, STATE_WIDTH).to(device)
reader, learner = (Extractor(sizes, workload["dropout"], weights, states).to(device) for _ in range(2))
reader.eval()
accumulators = {name: torch.full((heights[name],), 1e-3, device=device) for name in heights}
dense = [part for name, parts in learner.by_weight().items() if name not in TABLES for part in parts]
adam = torch.optim.AdamW(dense, rates["dense"] / 100, (0.9, 0.99), weight_decay=rates["decay"], fused=True)


def prepared(batches: list[BatchJson]) -> list[Batch]:
    with torch.device(device):
        return [Batch(batch, sizes["window"], heights) for batch in batches]


def gradient(parameter: Tensor) -> Tensor:
    assert parameter.grad is not None
    return parameter.grad


@torch.inference_mode()
def read(batches: list[Batch]) -> list[Tensor]:
    results = []
    for batch in batches:
        vectors, logits = reader(batch, batch.asked)
        vectors.cpu()
        results += [each.cpu() for each in logits]
    return results


def backpropagate(model: Extractor, batches: list[Batch]) -> float:
    model.zero_grad()
    losses = [
        F.binary_cross_entropy_with_logits(logits.flatten(), targets, reduction="sum")
        for batch in batches
        for logits, targets in zip(model(batch)[1], batch.targets, strict=False)
    ]
    loss = torch.stack(losses).sum()
    torch.autograd.backward(loss)
    return loss.item()


def train(batches: list[Batch]) -> None:
    backpropagate(learner, batches)
    adam.step()
    with torch.no_grad():
        for name, accumulator in accumulators.items():
            if learner.w[name].grad is None:
                continue
            sparse = gradient(learner.w[name]).coalesce()
            rows, slopes = sparse.indices()[0], sparse.values()
            accumulator.index_add_(0, rows, slopes.square().mean(1))
            steps = slopes * accumulator[rows].rsqrt().unsqueeze(1)
            learner.w[name].index_add_(0, rows, steps, alpha=-rates["tables"] / 10)


# cuDNN gives an LSTM's gradient only in training mode, so it is the rates that turn dropout off.
exact = Extractor(sizes, dict.fromkeys(workload["dropout"], 0), weights, states).to(device)
check = prepared(workload["check"])
where = torch.cuda.get_device_name() if device == "cuda" else "the CPU"
say(
    description=f"PyTorch {torch.__version__}, on {where}",
    parameters=sum(part.numel() for part in exact.parameters() if part.requires_grad),
    logits=[logit for logits in read(check) for logit in logits.flatten().tolist()],
    loss=backpropagate(exact, check),
    gradientNorms={
        name: sum(gradient(part).to_dense().double().square().sum().item() for part in parts) ** 0.5
        for name, parts in exact.by_weight().items()
    },
)
for line in sys.stdin:
    request = json.loads(line)
    run, scale = train if request["task"] in ("train", "layers") else read, 1000 / len(request["inputs"])
    started = time.process_time()
    inputs = [prepared(batches) for batches in request["inputs"]]
    batching = (time.process_time() - started) * scale
    started, used = time.perf_counter(), time.process_time()
    for batches in inputs:
        run(batches)
    if device == "cuda":
        torch.cuda.synchronize()
    wall, cpu = time.perf_counter() - started, time.process_time() - used
    say(wall=wall * scale, cpu=cpu * scale, batching=batching)
