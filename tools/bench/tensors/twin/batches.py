"""A batch's index tensors. They are timed apart, since a data loader could make them ahead of the model."""

from collections.abc import Iterable
from itertools import accumulate
from typing import TypedDict

import torch
from torch import Tensor, tensor

MASKED = -1e4
PACK_PIECES = 224

Rows = list[list[int]]
Bags = tuple[Tensor, Tensor, Tensor]


class ViewJson(TypedDict):
    sentence: int
    tokens: Rows
    stateRow: int
    pieces: list[int]
    positions: Rows
    context: list[int]
    subjectAt: int
    valueAt: int


class BatchJson(TypedDict):
    views: list[ViewJson]
    groups: Rows
    blocks: Rows
    buckets: Rows
    asked: Rows
    trained: list[int]
    slots: list[dict[str, int]]
    relationTargets: list[int]
    roleTargets: list[int]


def starts(lengths: Iterable[int]) -> list[int]:
    return [0, *accumulate(lengths)][:-1]


def bags_of(bags: Rows, height: int) -> Bags:
    rows = [feature % height for bag in bags for feature in bag]
    scales = [len(bag) ** -0.5 for bag in bags for _ in bag]
    return tensor(rows), tensor(starts(map(len, bags))), tensor(scales)


def direction_of(lengths: list[int], backward: bool) -> tuple[Tensor, Tensor]:
    token_at = [[0] * len(lengths) for _ in range(lengths[0])]
    slot_of: list[int] = []
    for column, length in enumerate(lengths):
        for step in reversed(range(length)) if backward else range(length):
            token_at[step][column] = len(slot_of)
            slot_of.append(step * len(lengths) + column)
    return tensor(token_at), tensor(slot_of)


class Block:
    def __init__(self, views: list[ViewJson], heights: dict[str, int]) -> None:
        lengths = [len(view["tokens"]) for view in views]
        pairs = [[row] for view in views for rows in view["positions"] for row in rows]
        self.words = bags_of([bag for view in views for bag in view["tokens"]], heights["words"])
        self.positions = bags_of(pairs, heights["positions"])
        self.directions = [direction_of(lengths, backward) for backward in (False, True)]


class Pieces:
    """The views' word pieces, end to end. Attention takes them a pack at a time."""

    def __init__(self, views: list[ViewJson], height: int) -> None:
        packs: list[list[int]] = []
        for number, view in enumerate(views):
            if not packs or len(packs[-1]) + len(view["pieces"]) > PACK_PIECES:
                packs.append([])
            packs[-1] += [number] * len(view["pieces"])
        self.sizes = [len(pack) for pack in packs]
        self.masks = [(owners != owners.unsqueeze(1)) * MASKED for owners in map(tensor, packs)]
        self.rows = tensor([view["stateRow"] + i for view in views for i in range(len(view["pieces"]))])
        self.places = bags_of(
            [view["positions"][token] for view in views for token in view["pieces"]], height
        )
        counts = [view["pieces"].count(token) for view in views for token in range(len(view["positions"]))]
        self.numbers, self.token_offsets = torch.arange(len(self.rows)), tensor(starts(counts))


class Slots:
    def __init__(self, slots: list[dict[str, int]], value_at: list[int], first_row: dict[int, int]) -> None:
        self.mentions = tensor([first_row[slot["group"]] + slot["token"] for slot in slots])
        self.values = tensor([first_row[slot["group"]] + value_at[slot["group"]] for slot in slots])
        self.views = tensor([slot["view"] for slot in slots])
        self.properties = tensor([slot["property"] for slot in slots])


class Bucket:
    def __init__(self, rows: Rows, padding: int) -> None:
        length = max(map(len, rows))
        self.rows = tensor([own + [padding] * (length - len(own)) for own in rows])
        self.mask = ((self.rows == padding) * MASKED).unsqueeze(1)


class Batch:
    def __init__(self, batch: BatchJson, window: int, heights: dict[str, int]) -> None:
        views, groups, slots = batch["views"], batch["groups"], batch["slots"]
        lengths = [len(view["positions"]) for view in views]
        offsets, padding = starts(lengths), sum(lengths)
        read = [number for block in batch["blocks"] for number in block] or list(range(len(views)))
        state_at = dict(zip(read, starts(lengths[number] for number in read), strict=True))
        state_rows = [state_at[view["sentence"]] + i for view in views for i in range(len(view["positions"]))]
        windows = [
            offset + i if 0 <= i < length else padding
            for offset, length in zip(offsets, lengths, strict=True)
            for token in range(length)
            for i in range(token - window // 2, token - window // 2 + window)
        ]
        pieces = [
            offset + cut + 1
            for offset, view in zip(offsets, views, strict=True)
            for cut in (-1, *sorted((view["subjectAt"], view["valueAt"])))
        ]
        self.blocks = [Block([views[number] for number in block], heights) for block in batch["blocks"]]
        self.pieces = Pieces(views, heights["places"]) if views[0]["pieces"] else None
        self.served = tensor([view["stateRow"] + i for view in views for i in range(len(view["positions"]))])
        self.positions = bags_of([rows for view in views for rows in view["positions"]], heights["positions"])
        self.contexts = bags_of([view["context"] for view in views], heights["contexts"])
        self.state_rows, self.window_rows = tensor(state_rows), tensor(windows)
        self.token_numbers, self.piece_offsets = torch.arange(padding), tensor(pieces)

        rows = [[offsets[view] + i for view in group for i in range(lengths[view])] for group in groups]
        self.buckets = [Bucket([rows[number] for number in numbers], padding) for numbers in batch["buckets"]]
        order = [number for numbers in batch["buckets"] for number in numbers]
        first_rows = starts(len(own) for bucket in self.buckets for own in bucket.rows)
        ordered = [groups[number] for number in order]
        steps, width = max(map(len, groups)), max(map(len, batch["asked"]))
        value_at = [views[group[0]]["valueAt"] for group in groups]
        self.places = tensor(order).argsort()
        self.asked = tensor([(batch["asked"][number] + [0] * width)[:width] for number in order])
        self.trained = tensor(batch["trained"])
        self.sentence_rows = tensor([[own[min(i, len(own) - 1)] for own in ordered] for i in range(steps)])
        self.last_states = tensor([(len(own) - 1) * len(groups) + i for i, own in enumerate(ordered)])
        self.slots = Slots(slots, value_at, dict(zip(order, first_rows, strict=True))) if slots else None
        self.targets = [tensor(own).float() for own in (batch["relationTargets"], batch["roleTargets"])]
