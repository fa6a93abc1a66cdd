"""The PyTorch twin of engine.js, which answers as that does. Usage: python twin.py DEVICE THREADS FOLDER"""
import json
import sys
import time
from pathlib import Path


def say(**reply):
    print(json.dumps(reply), flush=True)


try:
    import torch
except ImportError as error:
    sys.exit(say(error=str(error)))
import torch.nn.functional as F

from twin_batches import batch_of
from twin_model import TABLES, Extractor

device, threads, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
if device == "cuda" and not torch.cuda.is_available():
    sys.exit(say(error="PyTorch finds no CUDA device"))
torch.set_num_threads(threads)
torch.set_flush_denormal(True)
torch.backends.cudnn.allow_tf32 = False

workload = json.loads((folder / "workload.json").read_text())
shapes, sizes, rates = dict(workload["shapes"]), workload["sizes"], workload["rates"]
values = torch.frombuffer(bytearray((folder / "weights.bin").read_bytes()), dtype=torch.float32)
parts = values.split([rows * columns for rows, columns in shapes.values()])
torch.set_default_device(device)
weights = {name: part.view(shape).to(device) for (name, shape), part in zip(shapes.items(), parts)}
heights = {name: shapes[name][0] for name in TABLES}
reader, learner = (Extractor(sizes, workload["dropout"], weights).to(device) for _ in range(2))
accumulators = {name: torch.full((heights[name],), 1e-3) for name in TABLES}
# A default device costs a hook on every call.
torch.set_default_device(None)
reader.eval()
dense = [part for name, parts in learner.by_weight().items() if name not in TABLES for part in parts]
adam = torch.optim.AdamW(dense, rates["dense"] / 10, (0.9, 0.99), weight_decay=rates["decay"], fused=True)


def prepared(batches):
    with torch.device(device):
        return [batch_of(batch, sizes["window"], heights) for batch in batches]


@torch.inference_mode()
def read(batches):
    results = []
    for batch in batches:
        vectors, logits = reader(batch, batch.asked)
        vectors.cpu()
        results += [each.cpu() for each in logits]
    return results


def backpropagate(model, batches):
    model.zero_grad()
    loss = sum(
        F.binary_cross_entropy_with_logits(logits.flatten(), targets, reduction="sum")
        for batch in batches
        for logits, targets in zip(model(batch)[1], batch.targets)
    )
    loss.backward()
    return loss.item()


def train(batches):
    backpropagate(learner, batches)
    adam.step()
    with torch.no_grad():
        for name, accumulator in accumulators.items():
            gradient = learner.w[name].grad.coalesce()
            rows, slopes = gradient.indices()[0], gradient.values()
            accumulator.index_add_(0, rows, slopes.square().mean(1))
            learner.w[name].index_add_(0, rows, slopes * accumulator[rows].rsqrt().unsqueeze(1), alpha=-rates["tables"] / 10)


def outputs():
    # cuDNN gives an LSTM's gradient only in training mode, so it is the rates that turn dropout off.
    exact = Extractor(sizes, dict.fromkeys(workload["dropout"], 0), weights).to(device)
    batches = prepared(workload["check"])
    loss = backpropagate(exact, batches)
    return dict(
        parameters=sum(part.numel() for part in exact.parameters() if part.requires_grad),
        logits=[logit for logits in read(batches) for logit in logits.flatten().tolist()],
        loss=loss,
        gradientNorms={
            name: sum(part.grad.to_dense().double().square().sum().item() for part in parts) ** 0.5
            for name, parts in exact.by_weight().items()
        },
    )


where = torch.cuda.get_device_name() if device == "cuda" else "the CPU"
say(description=f"PyTorch {torch.__version__}, on {where}", **outputs())
for line in sys.stdin:
    request = json.loads(line)
    run, scale = train if request["task"] == "train" else read, 1000 / len(request["inputs"])
    started = time.process_time()
    inputs = [prepared(batches) for batches in request["inputs"]]
    batching = (time.process_time() - started) * scale
    started, used = time.perf_counter(), time.process_time()
    for batches in inputs:
        run(batches)
    if device == "cuda":
        torch.cuda.synchronize()
    say(wall=(time.perf_counter() - started) * scale, cpu=(time.process_time() - used) * scale, batching=batching)
