"""The guidance masks in plain Python. The report draws them without needing torch."""


def guidance_mask(heads: list[int], predicate: int, guidance: str) -> list[list[bool]]:
    """Return the matrix whose entry `[i][j]` says whether word i attends to word j.

    `heads` and `predicate` come from a checked record, so heads count from 1 and the predicate
    from 0. `none` allows nothing. A `path` between two trees passes through both their roots.
    """
    words = range(len(heads))
    paths = [_path_to_root(heads, word) for word in words]
    subclause = {word for word in words if predicate in paths[word]}

    def attended(word: int) -> set[int]:
        path = paths[word]
        match guidance:
            case "full":
                return set(words)
            case "parent":
                return set(path[1:2])
            case "tree":
                return set(path[1:])
            case "predicate" if word in subclause:
                return set(path[1 : path.index(predicate) + 1])
            case "subclause" if word in subclause:
                return subclause - {word}
            case "path":
                common = [ancestor for ancestor in path if ancestor in paths[predicate]]
                return {*path, *paths[predicate]} - {word, *common[1:]}
        return set()

    return [[other in allowed for other in words] for allowed in map(attended, words)]


def _path_to_root(heads: list[int], word: int) -> list[int]:
    """List the word and then its ancestors, nearest first."""
    path = [word]
    while heads[path[-1]]:
        path.append(heads[path[-1]] - 1)
    return path
