"""The English verbs of saying, which report an event and are not counted as one."""

from .clauses import Clause

# `X said that S` can be put as `According to X, S`. That is not so of `deny` or `ask`.
ASSERTING = {
    *("add", "allege", "announce", "answer", "argue", "assert", "claim", "comment", "conclude"),
    *("continue", "declare", "explain", "insist", "maintain", "note", "remark", "reply", "report"),
    *("respond", "say", "shout", "state", "stress", "tell", "testify", "warn", "whisper", "write"),
}
_SAYING = ASSERTING | {"acknowledge", "admit", "ask", "confirm", "deny", "suggest", "tweet"}


def is_saying(clause: Clause) -> bool:
    """Tell `added that it rained` from `added salt` by whether something is said."""
    lemma = clause.verb.get("lemma") or (clause.verb.get("sense") or "").partition(".")[0]
    says_clause = any(other.is_clause and other.role[-1].isdigit() for other in clause.others)
    return lemma in ("say", "tell") or (lemma in _SAYING and says_clause)
