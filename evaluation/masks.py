"""The guidance masks in plain Python: for the report to draw, and to check the tensor ones by."""

from ..core.errors import InputError
from ..core.settings import GUIDANCES
from ..records_sgsrl import check_heads


def guidance_mask(heads: list[int], predicate: int, guidance: str) -> list[list[bool]]:
    """Give the matrix whose entry `[i][j]` says whether word i attends to word j.

    `heads` count from 1 and `predicate` from 0, as in a record. `none` allows nothing. In a forest,
    a `path` between two trees passes through both their roots.
    """
    if guidance not in GUIDANCES:
        raise InputError(f"guidance must be one of {', '.join(GUIDANCES)}, got {guidance!r}")
    check_heads(heads, len(heads))
    words = range(len(heads))
    if predicate not in words:
        raise InputError(f"predicate {predicate} is outside the sentence of {len(heads)} words")
    chains = [_chain(heads, word) for word in words]
    subclause = {word for word in words if predicate in chains[word]}

    def attended(word: int) -> set[int]:
        chain = chains[word]
        match guidance:
            case "full":
                return set(words)
            case "parent":
                return set(chain[1:2])
            case "tree":
                return set(chain[1:])
            case "predicate" if word in subclause:
                return set(chain[1 : chain.index(predicate) + 1])
            case "subclause" if word in subclause:
                return subclause - {word}
            case "path":
                common = [ancestor for ancestor in chain if ancestor in chains[predicate]]
                return {*chain, *chains[predicate]} - {word, *common[1:]}
        return set()

    return [[other in allowed for other in words] for allowed in map(attended, words)]


def _chain(heads: list[int], word: int) -> list[int]:
    """List the word and then its ancestors, nearest first."""
    chain = [word]
    while heads[chain[-1]]:
        chain.append(heads[chain[-1]] - 1)
    return chain
