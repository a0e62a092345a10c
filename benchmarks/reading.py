"""Time and peak memory of reading each kind of input, at two sizes and past its limits."""

import argparse
import csv
import html
import json
import multiprocessing
import resource
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from sgsrl.core.errors import InputError
from sgsrl.data.sources import read_records
from sgsrl.inference.batch.reading import read_sentences

CAP = 1_000_000_000
_MEGABYTE = b"word " * 200_000


def write_text(path: Path, texts: list[str]) -> None:
    path.write_text("\n\n".join(texts), encoding="utf-8")


def write_page(path: Path, texts: list[str]) -> None:
    write_text(path, [f"<div><p>{html.escape(text)}</p></div>" for text in texts])


def write_lines(path: Path, texts: list[str]) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")


def write_csv(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


def write_parquet(path: Path, texts: list[str]) -> None:
    from pyarrow import parquet, table

    parquet.write_table(table({"id": range(len(texts)), "text": texts}), path)


def write_workbook(path: Path, texts: list[str]) -> None:
    from openpyxl import Workbook

    book = Workbook()
    for row in [("id", "text"), *enumerate(text.lstrip("=") for text in texts)]:
        book.active.append(row)
    book.save(path)


def write_word(path: Path, texts: list[str]) -> None:
    import docx

    document = docx.Document()
    end = document.add_paragraph()
    for text in texts:
        end.insert_paragraph_before(text)
    document.save(str(path))


def write_pdf(path: Path, texts: list[str]) -> None:
    from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

    parts = [part for text in texts for part in (Paragraph(html.escape(text)), Spacer(1, 8))]
    SimpleDocTemplate(str(path)).build(parts)


WRITERS: dict[str, Callable[[Path, list[str]], None]] = {
    ".txt": write_text,
    ".jsonl": write_lines,
    ".csv": write_csv,
    ".parquet": write_parquet,
    ".xlsx": write_workbook,
    ".html": write_page,
    ".docx": write_word,
    ".pdf": write_pdf,
}


def write_huge(path: Path) -> None:
    """Write a file with 300 million characters in one cell, paragraph, line or page."""
    pieces = [_MEGABYTE] * 300
    if path.suffix == ".parquet":
        write_parquet(path, [b"".join(pieces).decode()])
    elif path.suffix == ".pdf":
        _write_page_of(path, zlib.compress(b"".join([b"BT (", *pieces, b") Tj ET"]), 1))
    else:
        WRITERS[path.suffix](path, ["HERE"])
        if not zipfile.is_zipfile(path):
            path.write_bytes(path.read_bytes().replace(b"HERE", b"".join(pieces)))
            return
        with zipfile.ZipFile(path) as small:
            parts = {name: small.read(name) for name in small.namelist()}
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large:
            for name, part in parts.items():
                large.writestr(name, part.replace(b"HERE", b"".join(pieces)))


def _write_page_of(path: Path, drawing: bytes) -> None:
    path.write_bytes(
        b"%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        b"2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        b"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R>> endobj\n"
        b"4 0 obj <</Filter/FlateDecode/Length %d>> stream\n%b\nendstream endobj\n"
        b"trailer <</Root 1 0 R>>\n%%%%EOF\n" % (len(drawing), drawing)
    )


def read(path: Path) -> tuple[float, float, bool]:
    """Split a file into sentences. Return the seconds, the peak MB and whether it was refused."""
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    started, is_refused = time.perf_counter(), False
    try:
        for _ in read_sentences(str(path)):
            pass
    except InputError:
        is_refused = True
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, peak * unit / 1e6, is_refused


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Call in a new process, so that no peak counts towards another."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def dev_texts(data_dir: Path | None) -> list[str]:
    return [record["text"] for record in read_records("ewt:dev", data_dir=data_dir)]


def measure(path: Path, paragraphs: list[str]) -> Iterable[str]:
    for times in (1, 10):
        texts = [f"{text} That was {copy}." for copy in range(times) for text in paragraphs]
        apart(WRITERS[path.suffix], path, texts)
        seconds, peak, is_refused = apart(read, path)
        if is_refused:
            raise SystemExit(f"a {path.suffix} file of {len(texts)} paragraphs was refused")
        yield f"{seconds:.1f} s, {peak:.0f} MB"
    if path.suffix != ".txt":  # It streams, and has no limit.
        apart(write_huge, path)
        seconds, peak, is_refused = apart(read, path)
        yield f"{seconds:.1f} s, {peak:.0f} MB" + ("" if is_refused else ", NOT REFUSED")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--kinds", nargs="+", choices=WRITERS, default=list(WRITERS))
    args = parser.parse_args()
    texts = apart(dev_texts, args.data_dir)
    paragraphs = [" ".join(texts[start : start + 4]) for start in range(0, len(texts), 4)]
    words = sum(len(text.split()) for text in texts)
    print(f"| | {words:,} words | ten times that | refused |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for suffix in args.kinds:
            cells = measure(Path(scratch, f"input{suffix}"), paragraphs)
            print(f"| `{suffix}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
