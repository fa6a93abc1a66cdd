"""Each part is the fastest stock layer for it."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .batches import Bags, Batch, Block, Pieces, Slots

TABLES = ("words", "places", "positions", "contexts")
LSTMS = ("forward", "backward", "transform")
LAYER_HEADS = 12
STATE_STEP, KEPT_STEP = 1 / 16, 1 / 32


def lstm_of(kernel: Tensor, bias: Tensor) -> nn.LSTM:
    units = bias.numel() // 4
    lstm = nn.LSTM(kernel.shape[0] - units, units)
    weights = {"weight_ih_l0": kernel[:-units].T, "weight_hh_l0": kernel[-units:].T, "bias_ih_l0": bias[0]}
    # The extractor's LSTM has one bias where PyTorch's has two.
    lstm.load_state_dict({**weights, "bias_hh_l0": torch.zeros_like(bias[0])})
    lstm.get_parameter("bias_hh_l0").requires_grad_(False)
    return lstm


def stacked(parts: list[Tensor]) -> Tensor:
    return torch.cat(parts) if len(parts) > 1 else parts[0]


class Extractor(nn.Module):
    def __init__(
        self, sizes: dict[str, int], dropout: dict[str, float], weights: dict[str, Tensor], states: Tensor
    ) -> None:
        super().__init__()
        self.sizes, self.rates, self.states = sizes, dropout, states
        self.lstm_names = [name for name in LSTMS if f"{name}Kernel" in weights]
        lstms = [lstm_of(weights[f"{name}Kernel"], weights[f"{name}Bias"]) for name in self.lstm_names]
        self.lstms = nn.ModuleList(lstms)
        self.w = {
            name: nn.Parameter(own.clone()) for name, own in weights.items() if not name.startswith(LSTMS)
        }
        for name, parameter in self.w.items():
            self.register_parameter(name, parameter)

    def by_weight(self) -> dict[str, list[nn.Parameter]]:
        """The parameters that make up each of the extractor's weights."""
        parts = {name: [parameter] for name, parameter in self.w.items()}
        for name, lstm in zip(self.lstm_names, self.lstms, strict=True):
            parts[f"{name}Kernel"] = [lstm.get_parameter("weight_ih_l0"), lstm.get_parameter("weight_hh_l0")]
            parts[f"{name}Bias"] = [lstm.get_parameter("bias_ih_l0")]
        return parts

    def drop(self, site: str, x: Tensor) -> Tensor:
        return F.dropout(x, self.rates[site]) if self.training and self.rates[site] else x

    def embed(self, table: str, bags: Bags) -> Tensor:
        weights, (rows, offsets, scales) = self.w[table], bags
        return F.embedding_bag(rows, weights, offsets, mode="sum", sparse=True, per_sample_weights=scales)

    def read_block(self, block: Block) -> Tensor:
        # Two padded LSTMs run on oneDNN, which a packed bidirectional one does not.
        inputs = self.drop("words", self.embed("words", block.words))
        if "position" in self.sizes:
            inputs = torch.cat([inputs, self.embed("positions", block.positions).view(len(inputs), -1)], 1)
        states = [
            lstm(F.embedding(token_at, inputs))[0].flatten(0, 1).index_select(0, slot_of)
            for lstm, (token_at, slot_of) in zip(self.lstms, block.directions, strict=False)
        ]
        return torch.cat(states, 1)

    def transformer_layer(self, layer: int, states: Tensor, pieces: Pieces) -> Tensor:
        def dense(part: str, x: Tensor) -> Tensor:
            return torch.addmm(self.w[f"{part}Bias{layer}"], x, self.w[f"{part}Kernel{layer}"])

        def norm(part: str, x: Tensor) -> Tensor:
            gain, bias = (self.w[f"{part}{kind}{layer}"].view(-1) for kind in ("Kernel", "Bias"))
            return F.layer_norm(x, gain.shape, gain, bias, 1e-12)

        attended = []
        for pack, mask in zip(torch.split(dense("project", states), pieces.sizes), pieces.masks, strict=True):
            query, key, value = pack.view(1, len(pack), 3, LAYER_HEADS, -1).permute(2, 0, 3, 1, 4).unbind()
            heads = F.scaled_dot_product_attention(query, key, value, attn_mask=mask)
            attended.append(heads.transpose(1, 2).reshape(len(pack), -1))
        mixed = norm("mixed", states + dense("mix", stacked(attended)))
        return norm("contracted", mixed + dense("contract", F.gelu(dense("expand", mixed))))

    def token_states(self, batch: Batch) -> Tensor:
        if batch.blocks:
            return stacked([self.read_block(block) for block in batch.blocks])
        if pieces := batch.pieces:
            states = self.states.index_select(0, pieces.rows) * STATE_STEP + self.embed(
                "places", pieces.places
            )
            for layer in (1, 2):
                states = self.transformer_layer(layer, states, pieces)
            states = F.embedding_bag(pieces.numbers, states, pieces.token_offsets, mode="mean")
        else:
            states = self.states.index_select(0, batch.served) * KEPT_STEP
        return self.drop("words", states) @ self.w["stateKernel"]

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        w = self.w
        states = self.drop("states", self.token_states(batch))
        tokens = states.index_select(0, batch.state_rows)
        if "position" not in self.sizes:
            tokens = tokens + self.embed("positions", batch.positions)
        tokens = F.pad(tokens, (0, 0, 0, 1))
        windows = tokens.index_select(0, batch.window_rows).view(len(batch.state_rows), -1)
        activations = torch.addmm(w["convolutionBias"], windows, w["convolutionKernel"])
        peaks = F.embedding_bag(batch.token_numbers, activations, batch.piece_offsets, mode="max")
        return (
            tokens,
            peaks.view(-1, 3 * self.sizes["filters"]).tanh(),
            self.embed("contexts", batch.contexts),
        )

    def attend(self, kernel: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        w, (groups, length, hidden) = self.w, tokens.shape
        heads = (tokens @ kernel).view(groups, length, 3, self.sizes["heads"], -1).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(heads[0], heads[1], heads[2], attn_mask=mask.unsqueeze(1))
        return tokens + mixed.transpose(1, 2).reshape(groups, length, hidden) @ w["attentionOutput"]

    def role_logits(self, rows: Tensor, contexts: Tensor, slots: Slots) -> Tensor:
        w = self.w
        mention, value = rows.index_select(0, slots.mentions), rows.index_select(0, slots.values)
        features = torch.cat([mention, value, mention * value, contexts.index_select(0, slots.views)], 1)
        properties = w["roleProperties"].index_select(0, slots.properties)
        state = torch.addmm(properties, self.drop("features", features), w["roleHiddenKernel"])
        return F.linear(state.relu(), w["roleOutputKernel"], w["roleOutputBias"].view(-1))

    def forward(self, batch: Batch, asked: Tensor | None = None) -> tuple[Tensor, list[Tensor]]:
        """Gives the sentence vectors, and the logits of the trained relations or the asked ones, and of any roles."""
        w = self.w

        def own(name: str) -> Tensor:
            return F.embedding(batch.trained if asked is None else asked, w[name])

        rows, vectors, contexts = self.encode(batch)
        relations, tokens, pooled, first = own("relations"), [], [], 0
        kernel = torch.cat([w["query"], w["key"], w["value"]], 1)
        for bucket in batch.buckets:
            states = self.attend(kernel, F.embedding(bucket.rows, rows), bucket.mask)
            if asked is None:
                scores = F.linear(states, relations).transpose(1, 2) + bucket.mask
            else:
                queries = relations[first : first + len(states)]
                scores = torch.baddbmm(bucket.mask, queries, states.transpose(1, 2))
            pooled.append(scores.softmax(-1) @ states)
            tokens.append(states.flatten(0, 1))
            first += len(states)
        attended = stacked(pooled)

        sentences = self.drop("features", torch.cat([vectors, contexts], 1))
        states = self.lstms[-1](F.embedding(batch.sentence_rows, sentences))[0]
        transformed = states.flatten(0, 1).index_select(0, batch.last_states)
        candidate = torch.addmm(w["candidateBias"], transformed, w["candidateKernel"]).tanh().unsqueeze(1)
        alpha = F.linear(attended, w["gateKernel"].T, w["gateBias"][0]).sigmoid()
        gated = self.drop("output", torch.lerp(candidate, attended, alpha))
        logits = (gated * own("outputKernel")).sum(2) + own("outputBias").squeeze(-1)
        if len(batch.buckets) > 1:
            logits = logits.index_select(0, batch.places)
        roles = [self.role_logits(stacked(tokens), contexts, batch.slots)] if batch.slots else []
        return vectors, [logits, *roles]
