"""Rewrites labelled sentences into kinds that corpora lack, in ways that keep their labels."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any, cast

from ...features.rearranging import Added, Item, rearranged
from ...schema import NOUN, Frame, Record, without
from ...tags import is_core_role
from .word_forms import lemmas_of

_MOST_WORDS = 25
_ASKED = 0.25  # The `happened` of a yes-or-no question, which asserts nothing.
_QUOTES = {'"', "“", "”", "``", "''"}
# Each reporting verb's past, with a sense whose ARG0 speaks and whose ARG1 is what is said.
_REPORTING = [
    *[("said", "say.01")] * 8,
    *(("added", "add.01"), ("explained", "explain.01"), ("wrote", "write.01")),
    *(("noted", "note.01"), ("argued", "argue.01"), ("claimed", "claim.01")),
]
_CIRCUMSTANCES = [
    *[None] * 6,
    *(("ARGM-TMP", "on", day) for day in ("Monday", "Friday")),
    *(("ARGM-LOC", "in", "a", noun) for noun in ("letter", "blog")),
]
_SYLLABLES = "ka ri mo zu ney thal ba ox iv lo sha dre el un ti vo gan es qui jor wen ad py"
_OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_CASE = {"me": "I"} | {word: own for own, word in _OBJECT_CASE.items() if own != "i"}
_DETERMINERS = {"the", "a", "an", "this", "that", "my", "your", "his", "her", "our", "their"}
_CIRCUMSTANTIAL = ("ARGM-TMP", "ARGM-LOC", "ARGM-CAU", "ARGM-PRP", "ARGM-ADV")


class _Sentence:
    """A record with a UD tree, and the questions that rewrites ask of it."""

    def __init__(self, record: Record) -> None:
        self.record, self.words, self.relations = record, record["words"], record["relations"]
        self.heads = [head - 1 for head in record["heads"]]
        self.frames = {frame["predicate"]: frame for frame in record["frames"]}
        self.root, self.all = self.heads.index(-1), list(range(len(self.words)))

    def children(self, word: int, *relations: str) -> list[int]:
        return [at for at in self.all if self.heads[at] == word and self.relations[at] in relations]

    def phrase(self, word: int) -> list[int]:
        below = [at for at in self.all if self.heads[at] == word]
        return sorted([word, *(own for at in below for own in self.phrase(at))])

    def subject(self, verb: int) -> list[int]:
        """Give the phrase of the verb's one subject, if that comes before it."""
        found = self.children(verb, "nsubj")
        return self.phrase(found[0]) if len(found) == 1 and found[0] < verb else []

    def top(self, phrase: Sequence[int]) -> int:
        return next(at for at in phrase if self.heads[at] not in phrase)

    def complements(self, verb: int) -> list[list[int]]:
        """Give the phrases after the verb that are its objects, or its numbered obliques."""
        core = [s["start"] for s in self.frames[verb]["spans"] if is_core_role(s["role"])]
        found = [self.phrase(at) for at in self.children(verb, "obj", "obl") if at > verb]
        return [own for own in found if own[0] in core or self.relations[self.top(own)] == "obj"]


class Rewriter:
    """Each kind gives a rewritten record, or None for a sentence that it does not suit."""

    def __init__(self, records: Sequence[Record], seed: int) -> None:
        self.random = random.Random(seed)
        self.sentences = [_Sentence(record) for record in records if _is_rewritable(record)]
        self._later = Counter(word for record in records for word in record["words"][1:])
        self._speakers = [
            (sentence, subject)
            for sentence in self.sentences
            for verb, frame in sentence.frames.items()
            if frame.get("sense") == "say.01"
            and (subject := sentence.subject(verb))
            and sentence.frames.keys().isdisjoint(subject)
            and sentence.words[subject[0]].lower() not in ("who", "that", "which", "it")
        ]
        self.kinds: dict[str, Callable[[_Sentence], Record | None]] = {
            "split quotation": self._split_quotation,
            "split report": partial(self._split_quotation, quoted=False),
            "quoted clause": self._quote_clause,
            "fronted manner": partial(self._front, roles=("ARGM-MNR",)),
            "fronted circumstance": partial(self._front, roles=_CIRCUMSTANTIAL),
            "fronted participle": self._participle,
            "unusual name": self._rename,
            "question": self._question,
            "yes or no": partial(self._question, is_polar=True),
            "passive": self._passive,
            "stranding passive": partial(self._passive, strands=True),
            "passive light verb": partial(self._passive, light=True),
        }

    def rewrite(self, count: int) -> list[Record]:
        """Give up to so many, by each kind in turn. A kind takes a sentence at most once."""
        turns = zip_longest(*(self.of_kind(kind) for kind in self.kinds))
        return list(islice(filter(None, chain.from_iterable(turns)), count))

    def of_kind(self, kind: str) -> Iterator[Record]:
        for sentence in self.random.sample(self.sentences, len(self.sentences)):
            if record := self.kinds[kind](sentence):
                yield record | {"id": f"{kind}:{sentence.record.get('id')}"}

    def _split_quotation(self, own: _Sentence, quoted: bool = True) -> Record | None:
        """`The ferry is late.` to `"The ferry," he said, "is late."`"""
        words, root = own.words, own.root
        subjects = [at for at in own.children(root, "nsubj", "nsubj:pass") if at < root]
        if not (subjects and self._speakers) or words[-1] != "." or _QUOTES.intersection(words):
            return None
        subject = own.phrase(subjects[0])
        cuts = [subject[-1] + 1] * (len(subject) > 1) + [subject[0]] * (
            words[subject[0] - 1] == ","
        )
        cuts += [at for conj in own.children(root, "conj") for at in own.children(conj, "cc")]
        if not cuts:
            return None
        if (cut := self.random.choice(cuts)) == len(words):
            return None
        first, rest = own.all[: cut - (words[cut - 1] == ",")], own.all[cut + (words[cut] == ",") :]
        if not first or len(rest) < 2:
            return None
        verb, clause = self._reporting_clause(root, [("ARG1", first), ("C-ARG1", rest[:-1])])
        marks = [[Added('"', root, "punct")] * quoted for _ in range(4)]
        commas = [Added(",", verb, "punct") for _ in range(2)]
        order: list[Item] = [*marks[0], *first, commas[0], *marks[1], *clause, commas[1], *marks[2]]
        return rearranged(_unjudged(own.record), [*order, *rest, *marks[3]])

    def _reporting_clause(
        self, root: int, said: list[tuple[str, Sequence[Item]]]
    ) -> tuple[Added, list[Added]]:
        word, sense = self.random.choice(_REPORTING)
        frame: Frame = {"predicate": 0, "sense": sense, "lemma": sense[:-3], "pos": "VERB"}
        verb = Added(word, root, "parataxis", frame=frame)
        source, phrase = self.random.choice(self._speakers)
        copies = {at: Added(self._inside(source, at), verb, source.relations[at]) for at in phrase}
        for at, copy in copies.items():
            copy.head = copies.get(source.heads[at], verb)
        speaker = list(copies.values())
        verb.arguments = [*said, ("ARG0", speaker)]
        is_pronoun = speaker[0].word.lower() in (*_OBJECT_CASE, "you")
        clause = [*speaker, verb] if is_pronoun or self.random.random() < 0.6 else [verb, *speaker]
        if circumstance := self.random.choice(_CIRCUMSTANCES):
            role, *small, last = circumstance
            noun = Added(last, verb, "obl")
            added = [*map(Added, small, [noun] * 2, ("case", "det")), noun]
            verb.arguments, clause = [*verb.arguments, (role, added)], clause + added
        return verb, clause

    def _quote_clause(self, own: _Sentence) -> Record | None:
        """`She said it was late.` to `She said "it was late".`"""
        clauses = [
            (at, own.phrase(at))
            for verb, frame in own.frames.items()
            for at in own.children(verb, "ccomp")
            if frame.get("sense") in ("say.01", "tell.01") and at > verb
        ]
        if not clauses or _QUOTES.intersection(own.words) or own.children(clauses[0][0], "mark"):
            return None
        head, clause = clauses[0]
        opening, closing = (Added('"', head, "punct", (clause[0] - 1, head)) for _ in range(2))
        before, after = own.all[: clause[0]], own.all[clause[-1] + 1 :]
        return rearranged(own.record, [*before, opening, *clause, closing, *after])

    def _front(self, own: _Sentence, roles: Sequence[str]) -> Record | None:
        """`She left after eating.` to `After eating, she left.`"""
        if own.root not in own.frames or own.subject(own.root)[:1] != [0] or own.words[-1] == "?":
            return None
        spans = [
            list(range(span["start"], span["end"]))
            for span in own.frames[own.root]["spans"]
            if span["role"] in roles and span["start"] > own.root
        ]
        if not spans or own.heads[top := own.top(spans[-1])] != own.root:
            return None
        moved = spans[-1]
        if own.words[moved[0]].lower() in ("well", "too", "so", "as", "though", "either", "better"):
            return None  # These mean something else at the front, or cannot stand there.
        gone = {*moved, *[moved[0] - 1] * (own.words[moved[0] - 1] == ",")}
        comma = [Added(",", top, "punct")] * (len(moved) > 3 or self.random.random() < 0.6)
        order: list[Item] = [*moved, *comma, *(at for at in own.all if at not in gone)]
        return _capitalised(rearranged(own.record, order, words={0: self._inside(own, 0)}))

    def _participle(self, own: _Sentence) -> Record | None:
        """`She paid and left.` to `Before leaving, she paid.`"""
        root, subject = own.root, own.subject(own.root)
        verbs = [at for at in own.children(root, "conj") if at in own.frames]
        if not (subject and verbs) or root not in own.frames or own.words[-1] == "?":
            return None
        verb, clause = verbs[-1], own.phrase(verbs[-1])
        frame, moved = own.frames[verb], clause[clause.index(verb) :]
        inside = [s for s in frame["spans"] if s["start"] in moved]
        shared = [s for s in frame["spans"] if [*range(s["start"], s["end"])] == subject]
        before = {own.relations[at] for at in clause if at < verb}
        if not shared or frame.get("pos") != "VERB" or not before <= {"cc", "punct", "advmod"}:
            return None
        if own.children(root, "nsubj:pass", "cop") or not frame.get("lemma"):
            return None
        opener = Added(self.random.choice(("before", "after", "while", "on")), verb, "mark")
        frames = own.frames | {verb: frame | {"spans": [*shared, *inside]}}
        words = {verb: _inflected(frame["lemma"].split()[0], "VBG")[0], 0: self._inside(own, 0)}
        order: list[Item] = [*own.all[: subject[0]], opener, *moved, Added(",", verb, "punct")]
        order += [at for at in own.all[subject[0] :] if at not in clause]
        changes: dict[str, Any] = {"words": words, "relations": {verb: "advcl"}}
        changes["arguments"] = {root: [("ARGM-TMP", [opener, *moved])]}
        record = _unjudged(own.record | {"frames": list(frames.values())})
        return _capitalised(rearranged(record, order, **changes))

    def _rename(self, own: _Sentence) -> Record | None:
        """`He thanked Sam.` to `@kazuney thanked Oxlo.`"""
        names = {
            at: self._name()
            for at, word in enumerate(own.words)
            if own.relations[at] in ("nsubj", "obj", "iobj")
            and own.phrase(at) == [at]
            and at not in own.frames
            and (word.lower() in ("he", "she", "him", "her") or self._is_name(word))
        }
        return rearranged(own.record, own.all, words=names) if names else None

    def _question(self, own: _Sentence, is_polar: bool = False) -> Record | None:
        """`She paid for the tea.` to `Which tea did she pay for?`, or `Did she pay for the tea?`"""
        verb, subject = own.root, own.subject(own.root)
        if not _is_simple(own, verb) or subject[0] or own.words[-1] != ".":
            return None
        choices = [(phrase, _preposition(own, phrase)) for phrase in own.complements(verb)]
        choices = [(p, case) for p, case in choices if own.words[p[bool(case)]] in _DETERMINERS]
        if not (choices or is_polar):
            return None
        phrase, case = ([], None) if is_polar else self.random.choice(choices)
        asked, lemma = phrase[bool(case) :], own.frames[verb]["lemma"].split()[0]
        words = dict.fromkeys(asked[:1], "Which") | {0: self._inside(own, 0), own.all[-1]: "?"}
        helper: Item = subject[-1] + 1
        if helper not in own.children(verb, "aux"):
            forms = {lemma: "do"} | dict.fromkeys(_inflected(lemma, "VBZ"), "does")
            frame: Frame = {"predicate": 0, "sense": "do.01", "lemma": "do", "pos": "AUX"}
            helper = Added(forms.get(own.words[verb], "did"), verb, "aux", frame=frame)
            words[verb] = lemma
        elif not own.words[subject[-1] + 1].isalpha():
            return None
        rest = [at for at in own.all if at not in asked and at != helper]
        changes: dict[str, Any] = {"words": words, "relations": dict.fromkeys(asked[:1], "det")}
        record = _unjudged(own.record)
        for frame in record["frames"]:
            if is_polar and frame["predicate"] == verb:
                frame["happened"] = _ASKED
        return _capitalised(rearranged(record, [*asked, helper, *rest], stranded=case, **changes))

    def _passive(self, own: _Sentence, light: bool = False, strands: bool = False) -> Record | None:
        """`She took a walk.` to `A walk was taken by her.`, or `paid for it` to `was paid for`."""
        for verb, frame in own.frames.items():
            is_light = str(frame.get("sense")).endswith(".LV")
            if (
                is_light == light
                and _is_simple(own, verb)
                and frame["lemma"] not in ("have", "get")
            ):
                has_agent = is_light or any(span["role"] == "ARG0" for span in frame["spans"])
                next_to = [phrase for phrase in own.complements(verb) if phrase[0] == verb + 1]
                next_to = [p for p in next_to if light or bool(_preposition(own, p)) == strands]
                if has_agent and next_to and not own.children(verb, "xcomp", "ccomp"):
                    return self._turned(own, verb, next_to[0], keeps_agent=is_light)
        return None

    def _turned(
        self, own: _Sentence, verb: int, phrase: list[int], *, keeps_agent: bool
    ) -> Record | None:
        subject, case, lemma = (
            own.subject(verb),
            _preposition(own, phrase),
            own.frames[verb]["lemma"],
        )
        patient, helpers = phrase[bool(case) :], own.all[subject[-1] + 1 : verb]
        agent, head = own.top(subject), own.top(patient)
        is_plain = own.words[agent].lower() not in ("who", "that", "which") and " " not in lemma
        if not is_plain or own.frames.keys() & {*subject} or "self" in own.words[head]:
            return None
        if helpers != own.children(verb, "aux") or own.words[-1] == "?" or len(helpers) > 1:
            return None
        noun = own.words[head].lower()
        is_plural = noun in ("them", "us", "you") or lemmas_of(noun).get(NOUN, noun) != noun
        if not helpers:
            form = "were" if is_plural else "was"
        elif (helper := own.words[helpers[0]]) in ("had", "has", "have"):
            form = "been"
        elif helper in ("will", "would", "can", "could", "should", "may", "might", "must"):
            form = "be"
        else:
            return None
        frame: Frame = {"predicate": 0, "sense": "be.03", "lemma": "be", "pos": "AUX"}
        be = Added(form, verb, "aux:pass", (agent, verb), frame)
        words = {
            subject[0]: self._inside(own, subject[0]),
            verb: _inflected(lemma, "VBN")[0],
            head: _SUBJECT_CASE.get(noun, own.words[head]),
        }
        words[agent] = _OBJECT_CASE.get(
            own.words[agent].lower(), words.get(agent, own.words[agent])
        )
        if form == "been" and helper != "had":
            words[helpers[0]] = "have" if is_plural or noun == "me" else "has"
        record = own.record
        by: list[Item] = [Added("by", agent, "case", (agent,)), *subject]
        is_pronoun = own.words[agent].lower() in (*_OBJECT_CASE, "you", "it")
        if not keeps_agent and self.random.random() < (0.9 if is_pronoun else 0.3):
            record, by = _without_agent(record, verb, subject), []
        order: list[Item] = [*own.all[: subject[0]], *patient, *helpers, be, verb]
        order += [*phrase[: bool(case)], *by, *own.all[phrase[-1] + 1 :]]
        relations = {agent: "obl:agent", head: "nsubj:pass"}
        return _capitalised(
            rearranged(record, order, words=words, relations=relations, stranded=case)
        )

    def _inside(self, own: _Sentence, at: int) -> str:
        """Spell a word as it would be inside a sentence."""
        word = own.words[at]
        return (
            word.lower()
            if at == 0 and self._later[word.lower()] > self._later[word] and word != "I"
            else word
        )

    def _is_name(self, word: str) -> bool:
        return word.istitle() and len(word) > 2 and not self._later[word.lower()]

    def _name(self) -> str:
        name = "".join(self.random.choices(_SYLLABLES.split(), k=self.random.randint(1, 3)))
        return self.random.choice([*[name.title()] * 4, f"@{name}", f"@{name}_{len(name)}", name])


def _is_rewritable(record: Record) -> bool:
    has_tree = bool(record.get("relations")) and (record.get("heads") or []).count(0) == 1
    frames = record.get("frames") or []
    is_labelled = bool(frames) and all(frame.get("spans") is not None for frame in frames)
    return has_tree and is_labelled and len(record["words"]) <= _MOST_WORDS


def _is_simple(own: _Sentence, verb: int) -> bool:
    """Tell an active verb with a subject of its own, which it shares with no other."""
    frame = own.frames.get(verb)
    is_verb = frame is not None and frame.get("pos") == "VERB" and bool(frame.get("lemma"))
    return is_verb and bool(own.subject(verb)) and not own.children(verb, "conj", "parataxis")


def _preposition(own: _Sentence, phrase: list[int]) -> int | None:
    is_own = own.heads[phrase[0]] == own.top(phrase) and own.relations[phrase[0]] == "case"
    return phrase[0] if is_own else None


def _inflected(lemma: str, tag: str) -> Sequence[str]:
    import lemminflect

    return list(lemminflect.getInflection(lemma, tag)) or [lemma]


def _capitalised(record: Record | None) -> Record | None:
    if record:
        record["words"][0] = record["words"][0][:1].upper() + record["words"][0][1:]
    return record


def _unjudged(record: Record) -> Record:
    """What is asked or reported has not happened as surely as what is stated."""
    return record | {"frames": [cast(Frame, without(f, "happened")) for f in record["frames"]]}


def _without_agent(record: Record, verb: int, subject: list[int]) -> Record:
    frames = [
        frame | {"spans": [span for span in frame["spans"] if span["start"] not in subject]}
        if frame["predicate"] == verb
        else frame
        for frame in record["frames"]
    ]
    return record | {"frames": frames}
