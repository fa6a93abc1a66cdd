"""Prints the seconds that an encoder of BERT-base's shape takes over some windows. Usage: python bert_base.py WINDOWS.json"""

import json
import sys
import time
from pathlib import Path

import torch
from torch import nn

WIDTH, HEADS, LAYERS, PIECES = 768, 12, 12, 30522

torch.set_num_threads(1)
torch.set_flush_denormal(True)
# Its time does not depend on its weights, so these are random and nothing is downloaded.
layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, activation="gelu", batch_first=True)
bert = nn.Sequential(nn.Embedding(PIECES, WIDTH), nn.TransformerEncoder(layer, LAYERS)).eval()
windows = [torch.tensor([window["pieces"]]) for window in json.loads(Path(sys.argv[1]).read_text())]

with torch.inference_mode():
    bert(windows[0])
    started = time.perf_counter()
    for pieces in windows:
        bert(pieces)
print(time.perf_counter() - started)
