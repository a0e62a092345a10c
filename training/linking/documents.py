"""Prepares the linker's documents: parses the labelled ones, and has a teacher label a text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any

from ...core.documents import document_name, split_documents
from ...core.errors import InputError
from ...core.schema import Record, without
from ...core.text.blocks import BLOCK_WORDS, make_blocks
from ...data.jsonl import read_jsonl
from ...evaluation.coreference import only_words
from ...inference.batch.inputs import list_inputs
from ...inference.batch.reading import Reading, read_documents
from ...inference.loading import load
from ...labeller_sgsrl import Labeller
from ..distilling.teacher_labels import TeacherLabels


def documents_in(records: Iterable[Record]) -> list[list[Record]]:
    return [list(document) for document in split_documents(records, document_name)]


def with_trees(records: Sequence[Record], parser: Labeller) -> list[Record]:
    """Replace the records' trees by a model's, as those are what the linker will be given."""
    blocks = make_blocks(
        ((only_words(record), len(record["words"])) for record in records), BLOCK_WORDS
    )
    parsed = chain.from_iterable(map(parser.label_block, blocks))
    return [
        record | {"heads": tree["heads"], "relations": tree["relations"]}
        for record, tree in zip(records, parsed, strict=True)
    ]


def _text_of(record: Record) -> Record:
    """Leave out where a sentence came from, so that its labels are found after its file moves."""
    is_first = bool(record.get("paragraph_start"))
    return {"words": record["words"], "paragraph_start": is_first, "frames": []}


class TeacherMentions(TeacherLabels):
    """The files of a teacher's mentions. Each holds whole documents, a sentence to a JSON line."""

    def documents(self) -> list[list[Record]]:
        """Label the blocks that have no file yet, and return all documents."""
        self.write()
        return [
            document
            for file in self.files
            for document in documents_in(record for _, record in read_jsonl(file))
        ]

    def _read_blocks(self) -> Iterator[list[list[Record]]]:
        reading = Reading(**self._data.reading_options)
        documents = (
            [_text_of(record) for _, record in document if record["words"]]
            for file in list_inputs(self._source, reading.input_format)
            for document in read_documents(file, reading)
        )
        sized = ((part, sum(len(record["words"]) for record in part)) for part in documents if part)
        return make_blocks(sized, BLOCK_WORDS)

    def _open_teacher(self) -> Callable[[Any], Iterable[Record]]:
        teacher = parser = load(
            self._teacher_folders[0], device=self._args.device, cache_dir=self._cache_dir
        )
        # A linker that runs the encoder itself needs nothing from its own model but the trees.
        if teacher.settings.linker_adapters and self._data.parser:
            parser = load(self._data.parser, entities=False, cache_dir=self._cache_dir)

        def link(document: list[Record]) -> list[Record]:
            return list(teacher.finish_document(document))

        def teach(documents: list[list[Record]]) -> Iterator[Record]:
            parsed = iter(parser.label_block(list(chain(*documents))))
            documents = [list(islice(parsed, len(document))) for document in documents]
            with ThreadPoolExecutor(teacher.scorer.workers) as pool:
                for number, records in enumerate(pool.map(link, documents)):
                    for record in records:
                        yield without(record, "frames") | {"document": str(number)}

        return teach

    def _check(self, name: str, config: dict[str, Any], trees: str) -> None:
        super()._check(name, config, trees)
        if len(self._teacher_folders) > 1 or not config.get("linker_width"):
            raise InputError(f"entities are taught by one teacher that has a linker, unlike {name}")
