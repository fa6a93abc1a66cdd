"""A batch's index tensors. They are timed apart, since a data loader could make them ahead of the model."""
from itertools import accumulate
from types import SimpleNamespace

import torch

MASKED = -1e4


def starts(lengths):
    return [0, *accumulate(lengths)][:-1]


def bags_of(bags, height):
    rows = [feature % height for bag in bags for feature in bag]
    scales = [len(bag) ** -0.5 for bag in bags for _ in bag]
    return torch.tensor(rows), torch.tensor(starts(map(len, bags))), torch.tensor(scales)


def direction_of(lengths, backward):
    token_at, slot_of = [[0] * len(lengths) for _ in range(lengths[0])], []
    for column, length in enumerate(lengths):
        for step in reversed(range(length)) if backward else range(length):
            token_at[step][column] = len(slot_of)
            slot_of.append(step * len(lengths) + column)
    return torch.tensor(token_at), torch.tensor(slot_of)


def block_of(views, heights):
    lengths = [len(view["tokens"]) for view in views]
    pairs = [[row] for view in views for rows in view["positions"] for row in rows]
    return SimpleNamespace(
        words=bags_of([bag for view in views for bag in view["tokens"]], heights["words"]),
        positions=bags_of(pairs, heights["positions"]),
        directions=[direction_of(lengths, backward) for backward in (False, True)],
    )


def slots_of(slots, value_at, first_row):
    return SimpleNamespace(
        mentions=torch.tensor([first_row[slot["group"]] + slot["token"] for slot in slots]),
        values=torch.tensor([first_row[slot["group"]] + value_at[slot["group"]] for slot in slots]),
        views=torch.tensor([slot["view"] for slot in slots]),
        properties=torch.tensor([slot["property"] for slot in slots]),
    )


def bucket_of(rows, padding):
    length = max(map(len, rows))
    padded = torch.tensor([own + [padding] * (length - len(own)) for own in rows])
    return SimpleNamespace(rows=padded, mask=((padded == padding) * MASKED).unsqueeze(1))


def batch_of(batch, window, heights):
    views, groups, slots = batch["views"], batch["groups"], batch["slots"]
    lengths = [len(view["tokens"]) for view in views]
    offsets, padding = starts(lengths), sum(lengths)
    read = [number for block in batch["blocks"] for number in block]
    state_at = dict(zip(read, starts(lengths[number] for number in read)))
    windows = [
        offset + i if 0 <= i < length else padding
        for offset, length in zip(offsets, lengths)
        for token in range(length)
        for i in range(token - window // 2, token - window // 2 + window)
    ]
    pieces = [
        offset + cut + 1
        for offset, view in zip(offsets, views)
        for cut in (-1, *sorted((view["subjectAt"], view["valueAt"])))
    ]
    rows = [[offsets[view] + token for view in group for token in range(lengths[view])] for group in groups]
    buckets = [bucket_of([rows[number] for number in numbers], padding) for numbers in batch["buckets"]]
    order = [number for numbers in batch["buckets"] for number in numbers]
    first_row = dict(zip(order, starts(len(own) for bucket in buckets for own in bucket.rows)))
    ordered, steps, width = [groups[number] for number in order], max(map(len, groups)), max(map(len, batch["asked"]))
    return SimpleNamespace(
        blocks=[block_of([views[number] for number in block], heights) for block in batch["blocks"]],
        state_rows=torch.tensor([state_at[view["sentence"]] + i for view, n in zip(views, lengths) for i in range(n)]),
        positions=bags_of([rows for view in views for rows in view["positions"]], heights["positions"]),
        contexts=bags_of([view["context"] for view in views], heights["contexts"]),
        window_rows=torch.tensor(windows),
        token_numbers=torch.arange(padding),
        piece_offsets=torch.tensor(pieces),
        buckets=buckets,
        places=torch.tensor(order).argsort(),
        asked=torch.tensor([(batch["asked"][number] + [0] * width)[:width] for number in order]),
        sentence_rows=torch.tensor([[group[min(step, len(group) - 1)] for group in ordered] for step in range(steps)]),
        last_states=torch.tensor([(len(group) - 1) * len(groups) + i for i, group in enumerate(ordered)]),
        slots=slots and slots_of(slots, [views[group[0]]["valueAt"] for group in groups], first_row),
        targets=[torch.tensor(batch[name], dtype=torch.float32) for name in ("relationTargets", "roleTargets")],
    )
