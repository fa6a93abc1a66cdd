"""Words, and their word pieces."""

import unicodedata
from functools import cache
from pathlib import Path

import regex

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S|\n")
PARAGRAPH = "\n"
LONGEST_WORD = 40

SHAPES = 4
"""The encoder is uncased, so each piece comes with its word's shape."""


def shape_of(word: str) -> int:
    if word[0].isupper():
        return 2 if len(word) > 1 and word.isupper() else 1
    return 0 if word[0].islower() else 3


class Vocabulary:
    def __init__(self, path: Path) -> None:
        self.ids = {piece: n for n, piece in enumerate(path.read_text(encoding="utf-8").split("\n")[:-1])}
        self.pieces = cache(self._pieces)

    def _pieces(self, word: str) -> tuple[int, ...]:
        if word == PARAGRAPH:
            return (self.ids["[SEP]"],)
        rest = regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", word)).lower()
        pieces: list[int] = []
        while 0 < len(rest) <= LONGEST_WORD:
            mark = "##" if pieces else ""
            length = next((n for n in range(len(rest), 0, -1) if mark + rest[:n] in self.ids), 0)
            if not length:
                break
            pieces.append(self.ids[mark + rest[:length]])
            rest = rest[length:]
        return tuple(pieces) if pieces and not rest else (self.ids["[UNK]"],)
