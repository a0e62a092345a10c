"""The libraries that a static Space runs on, from npm and PyPI, each pinned by its digest."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from ..data.corpora.download import fetch, if_pinned, read_members

_NPM = "https://registry.npmjs.org"
_PYPI = "https://files.pythonhosted.org/packages"


class Library(NamedTuple):
    name: str
    licence: str
    url: str
    sha256: str
    # This matches the archive's members that we use. In an npm archive, group 1 is the new name.
    member_pattern: str

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Download it into the Hugging Face cache if need be, and yield the files that we use."""
        download = fetch(
            self.url, "space", None, lambda path: if_pinned(path.read_bytes(), self.sha256)
        )
        archive, names = io.BytesIO(download), re.compile(self.member_pattern)
        if self.url.endswith(".tgz"):
            for match, content in read_members(archive, names):
                name = f"{self.name.split()[0]}.LICENSE.txt" if match[1] == "LICENSE" else match[1]
                # Stock nginx has no type for `.mjs`, so a browser would refuse to run it.
                yield name.replace(".mjs", ".js"), content
        else:
            with zipfile.ZipFile(archive) as wheel:
                yield from (
                    (name, wheel.read(name)) for name in filter(names.fullmatch, wheel.namelist())
                )


SCRIPTS = (
    Library(
        "Pyodide 314.0.8",
        "MPL-2.0",
        f"{_NPM}/pyodide/-/pyodide-314.0.8.tgz",
        "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
        r"package/(pyodide(\.asm)?\.(mjs|wasm)|pyodide-lock\.json|python_stdlib\.zip)",
    ),
    Library(
        "ONNX Runtime Web 1.31.1",
        "MIT",
        f"{_NPM}/onnxruntime-web/-/onnxruntime-web-1.31.1.tgz",
        "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
        r"package/dist/(ort\.wasm\.bundle\.min\.mjs|ort-wasm-simd-threaded\.wasm)",
    ),
    Library(
        "Tokenizers.js 0.2.0",
        "Apache-2.0",
        f"{_NPM}/@huggingface/tokenizers/-/tokenizers-0.2.0.tgz",
        "2800014c83b8186b2e4210c20672f1fb65a12cef85d7e95e0f2003e022611b4a",
        r"package/(?:dist/)?(tokenizers\.min\.mjs|LICENSE)",
    ),
    Library(
        "sentencex-wasm 0.1.31",
        "MIT",
        f"{_NPM}/sentencex-wasm/-/sentencex-wasm-0.1.31.tgz",
        "467f7bcb99a5acd3d9eba05b55597e799e792dc39773f306d32bc09809506a1d",
        r"package/(sentencex_wasm(\.js|_bg\.wasm)|LICENSE)",
    ),
)
WHEELS = (
    Library(
        "NumPy 2.6.0",
        "BSD-3-Clause",
        f"{_PYPI}/03/bb/0b255999cbec85fd50dbfcbc231f2a4c2ad074e5684621e172ecb3740c42/"
        "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
        r"(?!.*/tests/).*(\.py|\.so|LICENSE\.txt)",
    ),
    Library(
        "Jinja 3.1.6",
        "BSD-3-Clause",
        f"{_PYPI}/62/a1/3d680cbfd5f4b8f15abc1d571870c5fc3e594bb582bc3b64ea099db13e56/"
        "jinja2-3.1.6-py3-none-any.whl",
        "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67",
        r".*(\.py|LICENSE\.txt)",
    ),
    Library(  # It works without its compiled part, so any platform's wheel will do.
        "MarkupSafe 3.0.4",
        "BSD-3-Clause",
        f"{_PYPI}/b4/b0/b505e8a361ba557dbf3b3aa7331ea39b00d2022a26e925ff8463b9714bb3/"
        "markupsafe-3.0.4-cp314-cp314-musllinux_1_2_x86_64.whl",
        "0d9c47709875fdb321452056622e930c52afbc07a7d780762fbb8b4d91ce6fa4",
        r".*(\.py|LICENSE\.txt)",
    ),
)
