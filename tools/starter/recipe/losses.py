"""The four tasks' losses on one window. Each is a weighted negative log-likelihood, so they add up unscaled."""

import torch
from torch import Tensor
from torch.nn import functional

from .annotate import find_mentions, kinds_of, layout_of, may_precede, resolve, with_none
from .closure import INVERSES
from .inventory import ALL_KINDS, ENDED, PROPERTIES, ROLES
from .model.lists import Lists
from .model.reader import Reader
from .pairing import Pairing, pool
from .trust import PROPERTY_INDEX, THOROUGH, TRUST, Trust
from .window import Span, Window

UNMARKED_SPAN = 0.02
"""Of a span as a negative, where its corpus might have passed over it."""
GUESSED_PAIR = 0.2
"""A corpus seldom has a fact of a mention that it does not mark."""
SURE = 0.7
ROLE_WEIGHT = 2.2


def _marginal(logits: Tensor, allowed: Tensor) -> Tensor:
    """The loss of each row, where any of its allowed columns is right."""
    return logits.logsumexp(1) - logits.masked_fill(~allowed.to(logits.device), -torch.inf).logsumexp(1)


def _kinds(kinds: str, or_none: bool) -> Tensor:
    return torch.tensor([*(kind in kinds for kind in ALL_KINDS), or_none])


def span_loss(window: Window, candidates: list[tuple[int, int]], logits: Tensor, trust: Trust) -> Tensor:
    rows = {span: n for n, span in enumerate(candidates)}
    unjudged = "".join(kind for kind in ALL_KINDS if kind not in trust.complete_kinds)
    allowed = _kinds(unjudged, True).repeat(len(candidates), 1)
    weights, unmarked = torch.ones(len(candidates)), torch.full((len(candidates),), UNMARKED_SPAN)
    for mention in window.mentions:
        if (row := rows.get((mention.first, mention.last))) is not None:
            allowed[row], weights[row], unmarked[row] = _kinds(mention.kinds, False), trust.spans, 0
    logits = with_none(logits)
    return _marginal(logits, allowed) @ weights.to(logits.device) + logits.logsumexp(1) @ unmarked.to(
        logits.device
    )


def coreference_loss(mentions: list[Span], logits: Tensor, across_parts: bool) -> Tensor:
    is_known = torch.tensor([mention.thing is not None for mention in mentions])
    things, parts = torch.tensor([[mention.thing or 0, mention.part] for mention in mentions]).unbind(1)
    possible = may_precede(mentions) & is_known & ((parts == parts.unsqueeze(1)) | across_parts)
    right = possible & (things == things.unsqueeze(1))
    scores = with_none(logits.masked_fill(~possible.to(logits.device), -torch.inf))
    return _marginal(scores, torch.cat([right, ~right.any(1, keepdim=True)], 1)) @ is_known.float().to(
        logits.device
    )


def _chances_of_subjects(window: Window, pairing: Pairing) -> Tensor:
    """By pair and property, where one thing's facts were looked for. They are the same facts from the other side."""
    chances = torch.zeros(len(pairing.bags), len(PROPERTIES))
    for thing, judged in window.judged_of.items():
        onward = [bag for (subject, _), bag in pairing.bags.items() if subject == thing]
        back = [bag for (_, value), bag in pairing.bags.items() if value == thing]
        for prop, chance in judged.items():
            chances[onward, PROPERTY_INDEX[prop]] = chance
            if INVERSES.get(INVERSES.get(prop, "")) == prop:
                chances[back, PROPERTY_INDEX[INVERSES[prop]]] = chance
    return chances


def relation_loss(window: Window, pairing: Pairing, logits: Tensor, marking: Tensor) -> Tensor:
    """A fact is marked if it is stated and its corpus noticed (Elkan and Noto 2008). So a sure, unmarked one costs little."""
    trust = TRUST[window.corpus]
    of_part = marking.repeat(len(window.judged), 1)
    for part, properties in enumerate(window.judged):
        of_part[part, [PROPERTY_INDEX[prop] for prop in properties]] = THOROUGH
    related = {
        pair for f in window.facts if f.belief for pair in ((f.subject, f.value), (f.value, f.subject))
    }
    parts = [pairing.mentions[pairing.of_thing[subject][0]].part for subject, _ in pairing.bags]
    floors = torch.tensor([trust.rivals if pair in related else trust.silence for pair in pairing.bags])
    guessed = torch.tensor([GUESSED_PAIR if min(pair) < 0 else 1.0 for pair in pairing.bags])
    looked_for = torch.maximum(of_part[parts], _chances_of_subjects(window, pairing))
    noticed = torch.maximum(looked_for, floors.unsqueeze(1)) * guessed.unsqueeze(1)
    peers = torch.zeros_like(of_part)
    for fact in window.facts:
        if fact.belief and (bag := pairing.bags.get((fact.subject, fact.value))) is not None:
            peers[parts[bag], PROPERTY_INDEX[fact.property]] = trust.peers
    noticed = torch.maximum(noticed, peers[parts])
    is_marked = torch.zeros(len(pairing.bags), len(PROPERTIES), dtype=torch.bool)
    for fact in window.facts:
        if (bag := pairing.bags.get((fact.subject, fact.value))) is not None:
            noticed[bag, PROPERTY_INDEX[fact.property]] = 0
            is_marked[bag, PROPERTY_INDEX[fact.property]] |= bool(fact.belief)
    missed = (1 - noticed).clamp(min=1e-20).log().to(logits.device)
    unmarked = functional.softplus(logits) - functional.softplus(logits + missed)
    return unmarked.sum() + functional.softplus(-logits[is_marked.to(logits.device)]).sum()


class RoleExamples:
    """Each other thing beside a fact whose qualifiers were looked for."""

    def __init__(self, window: Window, pairing: Pairing) -> None:
        self.triangles: list[list[int]] = []
        self.properties: list[int] = []
        self.bags: list[int] = []
        self.targets: list[Tensor] = []
        self.weights: list[Tensor] = []
        # Two terms in one office are one pair to the model, with the qualifiers of both.
        stated: dict[tuple[int, str, int], tuple[list[str], set[tuple[str, int]]]] = {}
        for f in window.facts:
            if f.belief and f.roles and (f.subject, f.value) in pairing.bags:
                _, qualifiers = stated.setdefault((f.subject, f.property, f.value), (f.roles, set()))
                qualifiers.update(
                    (role, thing) for role, thing in [*f.qualifiers, *[(ENDED, f.value)] * f.ended]
                )
        for (subject, prop, value), (roles, qualifiers) in stated.items():
            judged = torch.tensor([float(role in roles) for role in ROLES])
            for thing in pairing.of_thing:
                if thing == subject or (subject, thing) in pairing.bags:
                    triangles = pairing.triangles(subject, value, thing)
                    self.triangles += triangles
                    self.properties += [PROPERTY_INDEX[prop]] * len(triangles)
                    self.bags += [len(self.targets)] * len(triangles)
                    self.targets.append(torch.tensor([float((role, thing) in qualifiers) for role in ROLES]))
                    self.weights.append(torch.maximum(judged * (0.5 if thing < 0 else 1), self.targets[-1]))


def window_losses(
    reader: Reader, window: Window, states: Tensor, property_weights: Tensor, marking: Tensor, may_guess: bool
) -> dict[str, Tensor]:
    """With `may_guess`, the mentions that a corpus leaves out are supplied by the model, so that pairs look as they will in use."""
    trust, device = TRUST[window.corpus], states.device
    candidates = window.candidates()
    span_logits = reader.spans(states, *torch.tensor(candidates, device=device).unbind(1))
    losses = {"spans": span_loss(window, candidates, span_logits, trust)}

    is_complete = trust.complete_kinds == ALL_KINDS
    mentions = window.mentions
    if may_guess and trust.has_facts and not is_complete:
        guesses = find_mentions(window, candidates, span_logits.detach(), mentions, SURE)
        mentions = sorted(
            mentions + [m for m in guesses if m.kinds not in trust.complete_kinds], key=lambda m: m.first
        )
    if len(mentions) < 2 or not (trust.coreference or trust.has_facts):
        return losses
    layout = layout_of(torch.tensor(window.pieces, device=device), mentions)
    lists = Lists(layout, kinds_of(mentions, candidates, span_logits.detach()))
    vectors, listed = reader.mentions(states, layout, lists), lists.all_features()
    with torch.set_grad_enabled(trust.coreference):
        antecedents = reader.coreference(vectors, layout, listed)
    if trust.coreference:
        losses["coreference"] = coreference_loss(mentions, antecedents, is_complete)
    if not trust.has_facts:
        return losses
    if may_guess:
        resolve(mentions, antecedents.detach(), SURE)

    pairing = Pairing(mentions, across_parts=is_complete)
    if not pairing.bags:
        return losses
    roles = RoleExamples(window, pairing)
    sides = reader.pairs.sides(states, vectors, layout, listed)
    pairs = reader.pairs(sides, *torch.tensor(list(pairing.rows), device=device).unbind(1))
    logits = reader.properties(pairs[: len(pairing.bag_of_row)], property_weights)
    pooled = pool(logits, pairing.bag_of_row, len(pairing.bags))
    losses["relations"] = relation_loss(window, pairing, pooled, marking)
    if roles.triangles:
        used, triangles = torch.unique(torch.tensor(roles.triangles, device=device), return_inverse=True)
        logits = reader.roles(pairs[used], triangles, torch.tensor(roles.properties, device=device))
        pooled = pool(logits, roles.bags, len(roles.targets))
        targets, weights = (
            torch.stack(roles.targets).to(device),
            ROLE_WEIGHT * torch.stack(roles.weights).to(device),
        )
        losses["roles"] = functional.binary_cross_entropy_with_logits(
            pooled, targets, weights, reduction="sum"
        )
    return losses
