"""The texts with facts that training never sees."""

from pathlib import Path

from .closure import close
from .corpora import distant, docred, fire, knowledgenet, passages
from .text import Text


def held_out_texts(data: Path, fire_test: bool) -> list[Text]:
    documents = list(docred.read(data))
    others = (
        [*passages.read(), *documents, *knowledgenet.read(data), *fire.read(data), *distant.read(data)]
        if not fire_test
        else []
    )
    texts = list(fire.read_test(data)) if fire_test else [text for text in others if text.held_out]
    close(texts, documents)
    return texts
