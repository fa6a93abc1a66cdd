"""Our own model-labelled passages."""

from collections.abc import Iterator

from ..inventory import HOME
from ..markup import parse_passage, passages_in
from ..text import Text

# Neighbours often share their names, so they are held out together.
RUN, HELD_OUT_OF = 6, 14


def read() -> Iterator[Text]:
    for path in sorted((HOME / "passages").glob("*.txt")):
        for n, (_, passage) in enumerate(passages_in(path)):
            text = parse_passage(passage)
            text.held_out = (n // RUN + sum(path.name.encode())) % HELD_OUT_OF == 0
            yield text
