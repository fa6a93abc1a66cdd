"""The extractor of src/extract/network, with its BiLSTM, in eager PyTorch, with the fastest stock layer for each part."""
import torch
import torch.nn.functional as F
from torch import nn

TABLES = ("words", "positions", "contexts")
LSTMS = ("forward", "backward", "transform")


def lstm_of(kernel, bias):
    units = bias.numel() // 4
    lstm = nn.LSTM(kernel.shape[0] - units, units)
    with torch.no_grad():
        lstm.weight_ih_l0.copy_(kernel[:-units].T)
        lstm.weight_hh_l0.copy_(kernel[-units:].T)
        lstm.bias_ih_l0.copy_(bias[0])
        # The extractor's LSTM has one bias where PyTorch's has two.
        lstm.bias_hh_l0.zero_().requires_grad_(False)
    return lstm


def stacked(parts):
    return torch.cat(parts) if len(parts) > 1 else parts[0]


def with_zero_row(matrix):
    return F.pad(matrix, (0, 0, 0, 1))


class Extractor(nn.Module):
    def __init__(self, sizes, dropout, weights):
        super().__init__()
        self.sizes, self.rates = sizes, dropout
        self.lstms = nn.ModuleList(lstm_of(weights[f"{name}Kernel"], weights[f"{name}Bias"]) for name in LSTMS)
        self.w = {name: nn.Parameter(value.clone()) for name, value in weights.items() if not name.startswith(LSTMS)}
        for name, parameter in self.w.items():
            self.register_parameter(name, parameter)

    def by_weight(self):
        """The parameters that make up each of the extractor's weights."""
        parts = {name: [parameter] for name, parameter in self.w.items()}
        for name, lstm in zip(LSTMS, self.lstms):
            parts[f"{name}Kernel"] = [lstm.weight_ih_l0, lstm.weight_hh_l0]
            parts[f"{name}Bias"] = [lstm.bias_ih_l0]
        return parts

    def drop(self, site, x):
        return F.dropout(x, self.rates[site]) if self.training and self.rates[site] else x

    def embed(self, table, bags):
        rows, offsets, scales = bags
        return F.embedding_bag(rows, self.w[table], offsets, mode="sum", sparse=True, per_sample_weights=scales)

    def read_block(self, block):
        # Two padded LSTMs run on oneDNN, which a packed bidirectional one does not.
        inputs = self.drop("words", self.embed("words", block.words))
        if "position" in self.sizes:
            inputs = torch.cat([inputs, self.embed("positions", block.positions).view(len(inputs), -1)], 1)
        states = [
            lstm(F.embedding(token_at, inputs))[0].flatten(0, 1).index_select(0, slot_of)
            for lstm, (token_at, slot_of) in zip(self.lstms, block.directions)
        ]
        return torch.cat(states, 1)

    def encode(self, batch):
        w = self.w
        states = self.drop("states", stacked([self.read_block(block) for block in batch.blocks]))
        tokens = states.index_select(0, batch.state_rows)
        if "position" not in self.sizes:
            tokens = tokens + self.embed("positions", batch.positions)
        tokens = with_zero_row(tokens)
        windows = tokens.index_select(0, batch.window_rows).view(len(batch.state_rows), -1)
        activations = torch.addmm(w["convolutionBias"], windows, w["convolutionKernel"])
        peaks = F.embedding_bag(batch.token_numbers, activations, batch.piece_offsets, mode="max")
        return tokens, peaks.view(-1, 3 * self.sizes["filters"]).tanh(), self.embed("contexts", batch.contexts)

    def attend(self, kernel, tokens, mask):
        w, (groups, length, hidden) = self.w, tokens.shape
        heads = (tokens @ kernel).view(groups, length, 3, self.sizes["heads"], -1).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(*heads, attn_mask=mask.unsqueeze(1))
        return tokens + mixed.transpose(1, 2).reshape(groups, length, hidden) @ w["attentionOutput"]

    def role_logits(self, rows, contexts, slots):
        w = self.w
        mention, value = rows.index_select(0, slots.mentions), rows.index_select(0, slots.values)
        features = torch.cat([mention, value, mention * value, contexts.index_select(0, slots.views)], 1)
        state = torch.addmm(
            w["roleProperties"].index_select(0, slots.properties), self.drop("features", features), w["roleHiddenKernel"]
        )
        return F.linear(state.relu(), w["roleOutputKernel"], w["roleOutputBias"].view(-1))

    def forward(self, batch, asked=None):
        """Gives the sentence vectors, and the logits of all the relations or the asked ones, and of any roles."""
        w = self.w
        own = (lambda name: w[name]) if asked is None else (lambda name: F.embedding(asked, w[name]))
        rows, vectors, contexts = self.encode(batch)
        relations, tokens, attended, first = own("relations"), [], [], 0
        kernel = torch.cat([w["query"], w["key"], w["value"]], 1)
        for bucket in batch.buckets:
            states = self.attend(kernel, F.embedding(bucket.rows, rows), bucket.mask)
            if asked is None:
                scores = F.linear(states, relations).transpose(1, 2) + bucket.mask
            else:
                scores = torch.baddbmm(bucket.mask, relations[first : first + len(states)], states.transpose(1, 2))
            attended.append(scores.softmax(-1) @ states)
            tokens.append(states.flatten(0, 1))
            first += len(states)
        attended = stacked(attended)

        sentences = self.drop("features", torch.cat([vectors, contexts], 1))
        states = self.lstms[2](F.embedding(batch.sentence_rows, sentences))[0]
        transformed = states.flatten(0, 1).index_select(0, batch.last_states)
        candidate = torch.addmm(w["candidateBias"], transformed, w["candidateKernel"]).tanh().unsqueeze(1)
        alpha = F.linear(attended, w["gateKernel"].T, w["gateBias"][0]).sigmoid()
        gated = self.drop("output", torch.lerp(candidate, attended, alpha))
        logits = (gated * own("outputKernel")).sum(2) + own("outputBias").squeeze(-1)
        if len(batch.buckets) > 1:
            logits = logits.index_select(0, batch.places)
        return vectors, [logits] + ([self.role_logits(stacked(tokens), contexts, batch.slots)] if batch.slots else [])
