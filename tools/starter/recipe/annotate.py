"""Turns the heads' scores into mentions and things."""

from bisect import bisect_right

import torch
from torch import Tensor
from torch.nn import functional

from .inventory import ALL_KINDS
from .model.layout import Layout
from .window import Span, Window


def with_none(logits: Tensor) -> Tensor:
    """Adds a last column for the choice of none, whose logit is zero."""
    return functional.pad(logits, (0, 1))


def layout_of(pieces: Tensor, mentions: list[Span]) -> Layout:
    first, last = torch.tensor([[m.first, m.last] for m in mentions], device=pieces.device).unbind(1)
    return Layout(pieces, first, last)


def kinds_of(mentions: list[Span], candidates: list[tuple[int, int]], logits: Tensor) -> Tensor:
    """The likeliest kind that each may have. A title is no candidate, and its kind is unknown, as it is in use."""
    rows = {span: n for n, span in enumerate(candidates)}

    def kind_of(mention: Span) -> int:
        allowed, row = [*map(ALL_KINDS.index, mention.kinds)], rows.get((mention.first, mention.last))
        if len(allowed) == 1:
            return allowed[0]
        return ALL_KINDS.index("x") if row is None else max(allowed, key=logits[row].tolist().__getitem__)

    return torch.tensor([*map(kind_of, mentions)], device=logits.device)


def _may_join(span: Span, other: Span) -> bool:
    """Spans don't cross, and only a role holds another mention."""
    if span.last < other.first or other.last < span.first:
        return True
    inner, outer = sorted((span, other), key=lambda s: s.last - s.first)
    is_nested = (
        outer.first <= inner.first
        and inner.last <= outer.last
        and inner.last - inner.first < outer.last - outer.first
    )
    return is_nested and outer.kinds == "r" and inner.kinds != "r"


def find_mentions(
    window: Window, candidates: list[tuple[int, int]], logits: Tensor, known: list[Span], least: float
) -> list[Span]:
    """The likeliest spans that fit beside those that are known."""
    chances, kinds = 1 - with_none(logits).softmax(1)[:, -1], logits.argmax(1).tolist()
    found: list[Span] = []
    for n in chances.argsort(descending=True)[: int((chances > least).sum())].tolist():
        first, last = candidates[n]
        span = Span(
            first, last, ALL_KINDS[kinds[n]], None, bisect_right(window.part_starts, first) - 1, is_guess=True
        )
        if all(_may_join(span, other) for other in known + found):
            found.append(span)
    return found


def may_precede(mentions: list[Span]) -> Tensor:
    """A name's antecedent is an earlier name. A reference's is any name, or an earlier reference. So there is no cycle."""
    is_name = torch.tensor([mention.kinds != ">" for mention in mentions])
    is_earlier = torch.ones(len(mentions), len(mentions), dtype=torch.bool).tril(-1)
    return torch.where(is_name.unsqueeze(1), is_earlier & is_name, is_earlier | is_name)


def resolve(mentions: list[Span], logits: Tensor, least: float) -> None:
    """Gives each mention with no thing its antecedents' likeliest. A name with none is a new thing."""
    chances = with_none(logits.cpu().masked_fill(~may_precede(mentions), -torch.inf)).softmax(1).tolist()
    for n, mention in sorted(enumerate(mentions), key=lambda entry: entry[1].kinds == ">"):
        if mention.thing is None:
            votes: dict[int, float] = {}
            for other, chance in zip(mentions, chances[n], strict=False):
                if other.thing is not None and other.part == mention.part:
                    votes[other.thing] = votes.get(other.thing, 0) + chance
            best = max(votes, key=votes.__getitem__, default=None)
            if best is not None and votes[best] > least:
                mention.thing = best
            elif mention.kinds != ">":
                mention.thing = -1 - n
