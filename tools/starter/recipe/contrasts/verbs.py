"""Inflects a predicate that is written with a bare verb first."""

from .wording import rows

_IRREGULAR = {base: (past, participle) for base, past, participle in rows("verbs.tsv")}


def _past(verb: str) -> tuple[str, str]:
    regular = (
        verb[:-1] + "ied" if verb[-1] == "y" and verb[-2] not in "aeo" else verb.removesuffix("e") + "ed"
    )
    return _IRREGULAR.get(verb, (regular, regular))


def _present(verb: str) -> str:
    if verb[-1] == "y" and verb[-2] not in "aeo":
        return verb[:-1] + "ies"
    return {"be": "is", "have": "has"}.get(
        verb, verb + ("es" if verb.endswith(("ch", "sh", "s", "o")) else "s")
    )


def inflect(predicate: str, form: str, is_present: bool, subject: str = "") -> str:
    verb, space, rest = predicate.partition(" ")
    past, participle = _past(verb)
    finite = _present(verb) if is_present else past
    helper, bare = (finite, "") if verb == "be" else ("does" if is_present else "did", f" {verb}")
    forms = {
        "": finite,
        "plural": {"was": "were", "is": "are"}.get(finite, verb if is_present else past),
        "not": f"{helper} not{bare}",
        "nt": f"{helper}n't{bare}",
        "never": f"{finite} never" if verb == "be" else f"never {finite}",
        "did": f"{helper} indeed{bare}",
        "ask": f"{helper} {subject}{bare}",
        "base": verb,
        "to": verb if is_present else f"have {participle}",
        "done": participle,
        "having": "being" if verb == "be" else f"having {participle}",
    }
    return forms[form] + space + rest
