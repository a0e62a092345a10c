"""Scores the links between mentions: CoNLL F1, the names of pronouns, and GAP's measure.

Mentions are matched by their head words, as in the CRAC shared tasks (Žabokrtský et al., 2023).
docs/scoring.md defines each figure.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import cast

from ..core.documents import document_name, split_documents
from ..core.entities.mentions import mention_head
from ..core.languages.english.genders import FEMININE, THIRD_PERSON
from ..core.schema import ENTITY_TYPES, Mention, Record
from ..core.syntax import ParsedSentence
from .pairing import pair_records
from .scorer import Counts, share

_COST_SCALE = 10**12  # The solver of flows is exact only with whole numbers.


_GIVEN_KEYS = (
    *("words", "paragraph_start", "id"),
    *("document", "document_part", "table", "sheet", "row", "line"),
)


@dataclass(eq=False)
class _Placed:
    """A mention, with its place in the document."""

    mention: Mention
    entity: Hashable
    # The sentence's number and the head word. Where heads cannot be had, it has the span instead.
    place: tuple[int, ...]
    words: list[str]
    # False for a predicted mention of a kind that the gold data does not label.
    is_scored: bool = True


def only_words(record: Record) -> Record:
    """Return what a linker may see of a sentence. With no frames, no time goes on roles."""
    kept = {key: value for key, value in record.items() if key in _GIVEN_KEYS}
    return cast(Record, kept | {"frames": []})


def score_entities(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    """Return MUC, B-cubed, CEAF-e, their mean and the F1 of mentions, all without singletons."""
    # Entities are numbered across the whole corpus, so each document counts by its size.
    gold_sizes: Counter[Hashable] = Counter()
    predicted_sizes: Counter[Hashable] = Counter()
    shared: Counter[tuple[Hashable, Hashable]] = Counter()
    for number, sides in enumerate(_documents(gold, predicted)):
        gold_mentions, mentions = map(_without_singletons, sides)
        gold_sizes.update((number, mention.entity) for mention in gold_mentions)
        predicted_sizes.update((number, mention.entity) for mention in mentions)
        shared.update(
            ((number, gold_mention.entity), (number, mention.entity))
            for mention, gold_mention in _match(gold_mentions, mentions).items()
        )
    gold_count, count = gold_sizes.total(), predicted_sizes.total()
    # MUC (Vilain et al., 1995) counts links, and n mentions need n - 1 of them.
    links = gold_count - len(gold_sizes) + count - len(predicted_sizes)
    muc = share(2 * (shared.total() - len(shared)), links)
    # B-cubed (Bagga and Baldwin, 1998) is a mean over mentions.
    recall = share(sum(n * n / gold_sizes[key] for (key, _), n in shared.items()), gold_count)
    precision = share(sum(n * n / predicted_sizes[key] for (_, key), n in shared.items()), count)
    b_cubed = share(2 * precision * recall, precision + recall)
    # CEAF-e (Luo, 2005) pairs entities one to one.
    similarities = {
        (left, right): 2 * n / (gold_sizes[left] + predicted_sizes[right])
        for (left, right), n in shared.items()
    }
    ceaf_e = share(2 * _best_pairing(similarities), len(gold_sizes) + len(predicted_sizes))
    return {
        "conll_f1": fmean([muc, b_cubed, ceaf_e]),
        "muc_f1": muc,
        "b_cubed_f1": b_cubed,
        "ceaf_e_f1": ceaf_e,
        "mention_f1": share(2 * shared.total(), gold_count + count),
    }


def score_names(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    """Score the proper names that third-person pronouns are given. Both sides need `form`."""
    given: list[bool] = []  # For each pronoun that we gave a proper name: is the name right?
    found: list[bool] = []  # For each pronoun whose gold entity has a name: did it get a right one?
    for gold_mentions, mentions in _documents(gold, predicted):
        matches = _match(gold_mentions, mentions)
        gold_names, names = _names_by_entity(gold_mentions), _names_by_entity(mentions)
        right = set()
        for pronoun in filter(_is_third_person, mentions):
            name = "".join((pronoun.mention.get("name") or "").split())
            if not (name and pronoun.is_scored and (candidates := names[pronoun.entity])):
                continue
            sources = [mention for mention in candidates if name in "".join(mention.words)]
            if sources and not any(source.is_scored for source in sources):
                continue
            gold_pronoun = matches.get(pronoun)
            is_right = gold_pronoun is not None and (
                any(name == "".join(other.words) for other in gold_names[gold_pronoun.entity])
                or gold_pronoun.entity in (matches[s].entity for s in sources if s in matches)
            )
            given.append(is_right)
            if is_right:
                right.add(gold_pronoun)
        pronouns = filter(_is_third_person, gold_mentions)
        found += [pronoun in right for pronoun in pronouns if gold_names[pronoun.entity]]
    return {
        "names_precision": share(sum(given), len(given)),
        "names_recall": share(sum(found), len(found)),
    }


def score_gap(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    """Return GAP's F1, and its F1 on feminine pronouns over that on masculine ones.

    Each document has a pronoun and two names, and each name is one decision (Webster et al., 2018).
    """
    overall, feminine, masculine = Counts(), Counts(), Counts()
    for gold_mentions, mentions in _documents(gold, predicted):
        entity_at = {mention.place: mention.entity for mention in mentions}
        for pronoun in (each for each in gold_mentions if each.mention.get("form") == "pronoun"):
            entity = entity_at.get(pronoun.place)
            gender = feminine if pronoun.words[0].lower() in FEMININE else masculine
            for name in (each for each in gold_mentions if each is not pronoun):
                is_linked = entity is not None and entity_at.get(name.place) == entity
                for counts in (overall, gender):
                    counts.add(in_gold=name.entity == pronoun.entity, in_predicted=is_linked)
    return {"gap_f1": overall.f1, "gap_bias": share(feminine.f1, masculine.f1)}


def _documents(
    gold: Sequence[Record], predicted: Sequence[Record]
) -> Iterator[tuple[list[_Placed], list[_Placed]]]:
    """Yield the gold and the predicted mentions of each gold document."""
    pairs = pair_records(gold, predicted)
    for document in split_documents(pairs, lambda pair: document_name(pair[0])):
        gold_mentions, mentions = [], []
        for number, (gold_record, record) in enumerate(document):
            if gold_record.get("mentions") is None:
                continue
            heads = [_heads(gold_record, record), _heads(record, gold_record)]
            by_span = None in heads[0] + heads[1]
            gold_side, side = (
                list(_place(each, number, each_heads, by_span=by_span))
                for each, each_heads in zip((gold_record, record), heads, strict=True)
            )
            types = gold_record.get("labelled_types")
            if types is not None and set(types) != set(ENTITY_TYPES):
                known = {mention.place for mention in gold_side}
                for mention in side:
                    mention.is_scored = (
                        mention.place in known or mention.mention.get("type") in types
                    )
            gold_mentions += gold_side
            mentions += side
        yield gold_mentions, mentions


def _heads(record: Record, other: Record) -> list[int | None]:
    """Return each mention's head: as given, by the record's tree, or else by the other's tree."""
    tree = ParsedSentence(record if record.get("heads") else other)
    return [
        mention_head(tree, mention["start"], mention["end"])
        if mention.get("head") is None and tree.heads
        else mention.get("head")
        for mention in record.get("mentions") or []
    ]


def _place(
    record: Record, number: int, heads: Sequence[int | None], *, by_span: bool
) -> Iterator[_Placed]:
    for mention, head in zip(record.get("mentions") or [], heads, strict=True):
        start, end = mention["start"], mention["end"]
        place = (number, start, end) if by_span or head is None else (number, head)
        entity = document_name(record), mention["entity"]
        yield _Placed(mention, entity, place, record["words"][start:end])


def _without_singletons(mentions: list[_Placed]) -> list[_Placed]:
    sizes = Counter(mention.entity for mention in mentions if mention.is_scored)
    return [mention for mention in mentions if mention.is_scored and sizes[mention.entity] > 1]


def _match(gold: list[_Placed], predicted: list[_Placed]) -> dict[_Placed, _Placed]:
    """Give predicted mentions their gold ones. Of several with one head, the nearest in size."""
    unmatched = defaultdict(list)
    for mention in gold:
        unmatched[mention.place].append(mention)
    matches = {}
    for mention in predicted:
        if candidates := unmatched[mention.place]:
            distances = [abs(len(other.words) - len(mention.words)) for other in candidates]
            matches[mention] = candidates.pop(distances.index(min(distances)))
    return matches


def _best_pairing(similarities: dict[tuple[Hashable, Hashable], float]) -> float:
    """Return the largest total similarity of pairs in which no entity occurs twice.

    It is a cheapest flow: each gold entity sends one unit to the end, through its partner or not.
    """
    import networkx  # It loads slowly, and most scoring does not need it.

    graph = networkx.DiGraph()
    for (left, right), similarity in similarities.items():
        gold, predicted = ("gold", left), ("predicted", right)
        graph.add_node(gold, demand=-1)
        graph.add_edge(gold, predicted, capacity=1, weight=-round(similarity * _COST_SCALE))
        graph.add_edges_from([(gold, "end"), (predicted, "end")], capacity=1)
    graph.add_node("end", demand=len({left for left, _ in similarities}))
    return float(-networkx.min_cost_flow_cost(graph) / _COST_SCALE)


def _names_by_entity(mentions: list[_Placed]) -> dict[Hashable, list[_Placed]]:
    names = defaultdict(list)
    for mention in mentions:
        if mention.mention.get("form") == "name":
            names[mention.entity].append(mention)
    return names


def _is_third_person(mention: _Placed) -> bool:
    """Tell a mention such as `she` or `they all`, but not `her sister`."""
    head = mention.mention.get("head")
    position = 0 if head is None else head - mention.mention["start"]
    is_head = head is not None or len(mention.words) == 1
    return is_head and mention.words[position].lower() in THIRD_PERSON
