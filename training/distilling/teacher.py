"""A teacher is a labeller that also returns the probability of each tag at each word."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import torch

from ...core.arrays import Floats, Integers
from ...core.frames.frame_reader import FrameReader, Passage
from ...core.heads.table import OUTPUT_HEADS
from ...core.languages.english.rewrites import Rewriter
from ...core.network.crf import Chain
from ...core.schema import Record, without
from ...core.tags import is_predicate_role
from ...inference.loading import load
from ...labeller_sgsrl import Labeller
from ..losses.distillation import soft_marginals

_MIN_PROBABILITY = 0.01  # Less likely tags are not stored.


class _SoftReader(FrameReader):
    """Adds `tag_scores` to each frame: for each of the sentence's words, its likely tags."""

    def extra_keys(
        self, passages: Sequence[Passage], emissions: Floats, lengths: Integers
    ) -> dict[str, list[Any]]:
        chain = Chain(
            torch.tensor(self.transitions.start),
            torch.tensor(self.transitions.between),
            torch.tensor(self.transitions.end),
            self.transitions.dense,
        )
        marginals = soft_marginals(chain, torch.from_numpy(emissions), torch.from_numpy(lengths))
        return {"tag_scores": list(map(self._likely_tags, passages, marginals.exp().numpy()))}

    def _likely_tags(self, passage: Passage, probabilities: Floats) -> list[dict[str, float]]:
        """Return each word's likely tags with probabilities. Words outside the window get none."""
        scores: list[dict[str, float]] = [{} for _ in passage.words]
        rounded = probabilities.astype(float).round(3)
        for word, tag in np.argwhere(rounded >= _MIN_PROBABILITY).tolist():
            scores[passage.window.start + word][self.tags[tag]] = rounded.item(word, tag)
        return scores


class Teacher(Labeller):
    reader_class = _SoftReader

    @classmethod
    def open(cls, folder: Path, device: torch.device, cache_dir: str | None = None) -> "Teacher":
        labeller = load(folder, device=device, cache_dir=cache_dir)
        # A student must learn the network's `happened`, and not what the rules make of it.
        return cls(labeller.scorer, labeller.examples, skip_stages=["status", "speakers"])

    def teach(
        self, sentences: Sequence[list[str]], rewrites: float = 0.0, voters: Sequence[Self] = ()
    ) -> list[dict[str, Any]]:
        """Label the sentences, and return records that hold only what a student learns from.

        A share `rewrites` of rewritten sentences follows them. Each keeps the spans that the
        teacher gave to its `original`. The tag probabilities of `voters` are averaged with this
        teacher's, for the predicates and senses that this teacher chose.
        """
        records = self.label([{"words": words} for words in sentences], entities=False)
        soft = [_for_student(record, soft=True) for record in records]
        if voters:
            self._vote(soft, voters)
        if not rewrites:
            return soft
        hard = [
            _for_student(record, soft=False) | {"id": number}
            for number, record in enumerate(records)
        ]
        rewritten = Rewriter(cast(Any, hard), seed=0).rewrite(round(rewrites * len(hard)))
        return soft + [
            {**without(record, "id"), "original": sentences[int(record["id"].rpartition(":")[2])]}
            for record in rewritten
        ]

    def _vote(self, records: list[dict[str, Any]], voters: Sequence[Self]) -> None:
        """Replace each frame's `tag_scores` by the mean over all teachers, for this one's tags."""
        queries: list[Record] = [
            {
                "words": record["words"],
                "frames": [
                    {"predicate": frame["predicate"], "sense": frame.get("sense")}
                    for frame in record["frames"]
                ],
            }
            for record in records
        ]
        answers: list[Any] = [records, *(voter.label(queries, entities=False) for voter in voters)]
        for sentence in zip(*answers, strict=True):
            for frames in zip(*(record["frames"] for record in sentence), strict=True):
                by_word = zip(*(frame["tag_scores"] for frame in frames), strict=True)
                frames[0]["tag_scores"] = list(map(self._mean, by_word))

    def _mean(self, votes: Sequence[dict[str, float]]) -> dict[str, float]:
        tags = dict.fromkeys(tag for vote in votes for tag in vote if tag in self.examples.tag_ids)
        means = {tag: sum(vote.get(tag, 0) for vote in votes) / len(votes) for tag in tags}
        return {tag: round(mean, 3) for tag, mean in means.items()}


def _for_student(record: Any, *, soft: bool) -> dict[str, Any]:
    """Return the parts of a record that a student learns from.

    A `soft` record has `tag_scores` in place of spans. It keeps only the spans of the predicate,
    which show the particle that goes with the sense.
    """
    keys = (
        "predicate",
        "sense",
        *(head.key for head in OUTPUT_HEADS),
        "tag_scores" if soft else "lemma",
    )
    frames = [
        {key: frame[key] for key in keys if key in frame}
        | {
            "spans": [
                {key: span[key] for key in ("role", "start", "end")}
                for span in frame["spans"]
                if not soft or is_predicate_role(span["role"])
            ]
        }
        for frame in record["frames"]
    ]
    return {key: record.get(key) for key in ("words", "heads", "relations")} | {"frames": frames}
