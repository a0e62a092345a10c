"""The table of file formats: how each is named, read and written.

To add a format, write its function and add its row. A row names a function as an entry point
does, `module:function` below `sgsrl`. The function is imported only when it is used, so
start-up stays fast, and it may live in a layer above this one.
"""

import inspect
import pkgutil
import re
from dataclasses import dataclass
from typing import Any

from ..extras import require


@dataclass(frozen=True)
class Format:
    """One row of `FORMATS`."""

    name: str
    # What `sgsrl predict` reads it as: "text", "table" or "corpus". None if it is only written.
    kind: str | None = None
    # The endings of the file names that choose it, both for reading and for writing.
    endings: tuple[str, ...] = ()
    # A pattern for its other file names. They choose an output's format only for a corpus.
    other_names: str = ""
    # What a message calls such a file.
    description: str = ""
    # The optional extra that it needs, and the module that shows the extra to be installed.
    extra: tuple[str, str] | None = None

    # `reader(path)` yields each sentence's location and record.
    reader: str = ""
    # `text_reader(path)` yields what there is to label: a text's paragraphs, or a table's rows.
    # A format without one is read as a stream of characters.
    text_reader: str = ""

    # `formatter(sentences)` yields the output as text, piece by piece.
    formatter: str = ""
    # `writer(output, sentences)` writes an output that a formatter could not.
    writer: str = ""
    # `check(output)` refuses an output before any work is done.
    check: str = ""
    # The `Layout` that turns records into a table's rows.
    layout: str = ""
    # For a table of rows with no file format of its own: the formats that it can be saved in.
    saved_as: tuple[str, ...] = ()

    separator: str = ""  # What stands between the cells of a table's row.
    review_ending: str = ""  # The ending by which `sgsrl review` chooses it.
    is_markup: bool = False  # It is a document that can also be read as plain text.
    needs_file: bool = False  # It cannot go to standard output, and is never gzipped.
    needs_words: bool = False  # It holds the words, and may refuse a sentence because of them.
    needs_spans: bool = False  # A role on a head word would pass for a whole argument in it.
    holds_heads: bool = False  # It holds the dependency tree.
    holds_parts: bool = False  # Its sentences may be marked as train or dev.
    holds_empty_inputs: bool = False  # Its formatter is also given the inputs that have no text.
    holds_only_verbs: bool = False

    def matches(self, name: str) -> bool:
        """Tell whether a file's name, in lower case and without `.gz`, is one of this format's."""
        return name.endswith(self.endings) or bool(
            self.other_names and re.fullmatch(self.other_names, name)
        )

    def require_extra(self, prefix: str = "") -> None:
        """Refuse to go on if the format's extra is not installed."""
        if self.extra:
            require(self.extra[0], purpose=prefix + self.description, modules=self.extra[1:])

    def read(self, reader: str, source: object, **options: Any) -> Any:
        """Call one of the format's readers. It gets only the options that it has parameters for."""
        self.require_extra(f"{source}: ")
        function = resolve(reader)
        parameters = inspect.signature(function).parameters
        return function(source, **{key: options[key] for key in options.keys() & parameters.keys()})


def resolve(reference: str) -> Any:
    """Import and return what a row names."""
    return pkgutil.resolve_name(f"sgsrl.{reference}")


_TABLES = ("csv", "tsv", "parquet")
_ROWS = [
    Format(
        "jsonl",
        "corpus",
        (".jsonl",),
        other_names=r".*\.(ndjson|json)",
        reader="data.jsonl:read_jsonl",
        formatter="data.corpus_writing:as_jsonl",
        holds_heads=True,
        holds_parts=True,
    ),
    Format(
        "csv",
        "table",
        (".csv",),
        reader="review.labelled_rows:read_labelled_csv",
        writer="data.tables.table_writing:write_text_table",
        layout="events.frame_rows:FRAMES",
        separator=",",
        holds_parts=True,
    ),
    Format(
        "tsv",
        "table",
        (".tsv",),
        other_names=r".*\.tab",
        reader="review.labelled_rows:read_labelled_csv",
        writer="data.tables.table_writing:write_text_table",
        layout="events.frame_rows:FRAMES",
        separator="\t",
        holds_parts=True,
    ),
    Format(
        "parquet",
        "table",
        (".parquet",),
        description="a Parquet table",
        extra=("tables", "pyarrow"),
        text_reader="data.tables.parquet:read_parquet",
        writer="data.tables.parquet:write_parquet",
        layout="events.frame_rows:FRAMES",
        needs_file=True,
    ),
    Format(
        "html",
        "text",
        (".html", ".htm"),
        other_names=r".*\.xhtml",
        description="an HTML page",
        extra=("documents", "lxml"),
        text_reader="data.documents.web_page:read_page",
        formatter="inference.batch.outputs:as_page",
        is_markup=True,
    ),
    Format(
        "text",
        "text",
        (".txt",),
        other_names=r".*\.(text|md|markdown|rst)",
        writer="inference.batch.outputs:write_for_reading",
    ),
    Format(
        "props",
        "corpus",
        (".props",),
        reader="data.columns.conll2005:read_props",
        formatter="data.corpus_writing:as_props",
        needs_spans=True,
    ),
    Format(
        "conllu",
        "corpus",
        (".conllu",),
        reader="data.columns.conllu:read_conllu",
        formatter="data.corpus_writing:as_conllu",
        needs_words=True,
        holds_heads=True,
    ),
    Format(
        "conll2005",
        "corpus",
        (".conll05",),
        other_names=r".*\.conll2005|(train|dev|devel)-set|test\.(wsj|brown)",
        reader="data.columns.conll2005:read_pasted",
        formatter="data.corpus_writing:as_conll2005",
        needs_spans=True,
        needs_words=True,
    ),
    # The PropBank release has the same file names, so this reader takes its columns too.
    Format(
        "conll2012",
        "corpus",
        (".gold_conll",),
        other_names=r".*\.(\w+_(conll|skel)|conll(20)?12)",
        reader="data.columns.gold_conll:read_gold_conll",
        formatter="data.corpus_writing:as_conll2012",
        needs_spans=True,
        needs_words=True,
    ),
    Format(
        "conll2009",
        "corpus",
        (".conll09",),
        other_names=r".*\.conll2009",
        reader="data.columns.conll2009:read_conll2009",
        formatter="data.corpus_writing:as_conll2009",
        needs_words=True,
        holds_heads=True,
    ),
    Format("conllup", "corpus", (".conllup",), reader="data.columns.conllu_roles:read_conllu_plus"),
    # These two are named `.conllu`, and their cells tell them from plain CoNLL-U.
    Format(
        "universal-propbank", "corpus", reader="data.columns.conllu_roles:read_universal_propbank"
    ),
    Format("finnish-propbank", "corpus", reader="data.columns.conllu_roles:read_finnish_propbank"),
    Format(
        "propbank", formatter="data.corpus_writing:as_propbank", needs_words=True, needs_spans=True
    ),
    Format(
        "allennlp",
        formatter="data.corpus_writing:as_allennlp",
        needs_spans=True,
        needs_words=True,
        holds_empty_inputs=True,
        holds_only_verbs=True,
    ),
    Format("statements", layout="events.statements:STATEMENTS", saved_as=_TABLES, needs_spans=True),
    Format("triples", layout="events.triples:TRIPLES", saved_as=_TABLES, needs_spans=True),
    Format("quotes", layout="events.quotes:QUOTES", saved_as=_TABLES, needs_spans=True),
    Format(
        "ranking",
        writer="inference.batch.outputs:write_ranking",
        saved_as=("csv", "tsv"),
        needs_spans=True,
    ),
    Format(
        "gexf",
        endings=(".gexf",),
        description="a graph",
        writer="inference.batch.outputs:write_graph",
        needs_spans=True,
        needs_file=True,
    ),
    Format(
        "graphml",
        endings=(".graphml",),
        description="a graph",
        writer="inference.batch.outputs:write_graph",
        needs_spans=True,
        needs_file=True,
    ),
    Format(
        "xlsx",
        "table",
        (".xlsx",),
        other_names=r".*\.xlsm",
        description="an Excel workbook",
        extra=("tables", "openpyxl"),
        reader="review.workbook:read_labelled_workbook",
        text_reader="data.tables.excel:read_excel",
        writer="review.workbook:write_workbook",
        check="review.files:check_review_file",
        review_ending=".xlsx",
        needs_spans=True,
        holds_parts=True,
    ),
    # Its export is JSON, so this reader is given the tasks that `read_jsonl` finds in a file.
    Format(
        "label-studio",
        reader="review.label_studio_export:read_tasks",
        writer="review.label_studio:write_tasks",
        check="review.label_studio:check_tasks_file",
        review_ending=".json",
        needs_spans=True,
    ),
    Format("words", "corpus", (".words",), reader="data.columns.conll2005:read_parallel"),
    # This ending says only that the file has columns. Its first row decides how it is read.
    Format("conll", "corpus", (".conll",)),
    Format("deep_srl", "corpus", reader="data.columns.deep_srl:read_deep_srl"),
    Format(
        "pdf",
        "text",
        (".pdf",),
        description="a PDF file",
        extra=("documents", "pdfminer"),
        text_reader="data.documents.pdf:read_pdf",
    ),
    Format(
        "docx",
        "text",
        (".docx",),
        description="a Word file",
        extra=("documents", "docx"),
        text_reader="data.documents.word:read_word",
    ),
    Format(
        "subtitles",
        "text",
        (".srt", ".vtt", ".sbv"),
        description="a file of subtitles",
        extra=("documents", "webvtt"),
        text_reader="data.documents.subtitles:read_subtitles",
        is_markup=True,
    ),
]
FORMATS = {row.name: row for row in _ROWS}
OUTPUT_FORMATS = {row.name: row for row in _ROWS if row.formatter or row.writer or row.layout}

_AS_TEXT = "save its text as .txt"
# The endings of files that are not read, each with what it is and what to do instead.
UNSUPPORTED = {
    ending: advice
    for endings, advice in {
        ".ass .ssa .ttml": "this kind of subtitles; save them as .srt or .vtt",
        ".eml .mbox .msg .pst": f"raw mail; {_AS_TEXT}, without the headers",
        ".doc .odt .rtf .pages": "this word processor's files; save it as .docx or .txt",
        ".xls .xlsb .ods .numbers": "this kind of workbook; save it as .xlsx or .csv",
        ".ppt .pptx .odp": "slides; save them as .pdf or .txt",
        ".epub .mobi": f"e-books; {_AS_TEXT}",
        ".xml .tei .sgml .tex .ipynb .mhtml": f"this markup; {_AS_TEXT}",
        ".arrow .feather .orc .pkl .db .sqlite": "this kind of table; save it as .parquet or .csv",
        ".zip .tar .tgz .bz2 .xz .zst .7z .rar": "archives other than gzip; unpack it",
        ".png .jpg .jpeg .gif .tif .tiff .webp": "images; run OCR on it first",
        ".mp3 .wav .m4a .mp4": "recordings; transcribe it first",
    }.items()
    for ending in endings.split()
}
