"""The rules of a `Decoding` that concern roles, and the pruning of unlikely spans."""

from collections.abc import Mapping, Sequence

from ..options import Decoding
from ..tags import RoleSpan, base_role, is_continuation, is_core_role, is_predicate_role


class RoleRules:
    def __init__(self, roles: Sequence[str], decoding: Decoding) -> None:
        self.names, self.decoding = roles, decoding
        self.unique = {
            index
            for index, role in enumerate(roles)
            if decoding.unique_core_roles and (is_core_role(role) or role == "V")
        }
        # Each dependent role's base role, or -1 where the model has no such role.
        self.bases = {
            index: roles.index(base) if base in roles else -1
            for index, role in enumerate(roles)
            if decoding.dependent_roles and (base := base_role(role)) != role
        }
        self.continuations = {index for index in self.bases if is_continuation(roles[index])}

    def likely(self, scores: Mapping[RoleSpan, float], *, keeps_pieces: bool) -> list[RoleSpan]:
        """Leave out the arguments under `min_span_score`, and the spans that depend on those."""
        roles, threshold = self.names, self.decoding.min_span_score
        kept = [
            span
            for span, score in scores.items()
            if score >= threshold or is_predicate_role(roles[span[0]])
        ]
        if keeps_pieces and len(kept) < len(scores):
            names = {span: roles[span[0]].removeprefix("C-") for span in scores}
            in_pieces = {name for span, name in names.items() if name != roles[span[0]]}
            kept_whole = in_pieces.intersection(map(names.get, kept))
            kept = [span for span in scores if span in kept or names[span] in kept_whole]
        return self.without_orphans(kept)

    def without_orphans(self, spans: list[RoleSpan]) -> list[RoleSpan]:
        """Leave out each `C-X` and `R-X` that lacks its `X`, if this decoding asks for one."""
        while self.bases and (orphans := self.orphans(spans)):
            spans = [span for span in spans if span not in orphans]
        return spans

    def orphans(self, spans: list[RoleSpan]) -> list[RoleSpan]:
        """Return each `R-X` that has no `X`, and each `C-X` that has none before it."""
        dependents = [span for span in spans if span[0] in self.bases]
        if not dependents:
            return []
        first_starts = {role: start for role, start, _ in reversed(spans)}
        return [
            (role, start, end)
            for role, start, end in dependents
            if self.bases[role] not in first_starts
            or (role in self.continuations and first_starts[self.bases[role]] > start)
        ]
