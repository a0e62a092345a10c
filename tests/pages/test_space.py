"""The static Space in Chromium, from a plain file server. Its libraries come from npm and PyPI."""

import json
import shutil
from itertools import islice
from pathlib import Path

import pytest
from huggingface_hub import RepoCard

import sgsrl
from servers import served_files
from sgsrl.cli.main import main
from sgsrl.data.sources import read_records

STARTER = Path(sgsrl.__file__).parent / "data" / "starter" / "train.jsonl"


@pytest.fixture(scope="module")
def space(browser, ready_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    model = shutil.copytree(ready_model, folder / "model")
    (model / "eval_predictions.jsonl").write_text("A private sentence.")
    assert main(["demo", str(model), "--space", str(folder / "s"), "--hub_model_id", "a/b"]) == 0
    return folder / "s"


def frames(records):
    return [
        (
            record["text"],
            frame["predicate"],
            *((s["role"], s["start"], s["end"]) for s in frame["spans"]),
        )
        for record in records
        for frame in record["frames"]
    ]


def test_it_is_static_links_to_its_model_and_holds_nothing_private(space):
    metadata = RepoCard.load(space / "README.md").data
    assert (metadata["sdk"], metadata["models"]) == ("static", ["a/b"])
    content = b"".join(path.read_bytes() for path in space.rglob("*") if path.is_file())
    assert b"A private sentence." not in content and bytes(space.parent) not in content


def test_it_labels_as_python_does_and_asks_for_nothing_once_it_has_loaded(space, visit, expect):
    texts = [" ".join(record["words"]) for record in islice(read_records(STARTER), 100)]
    with served_files(space) as (url, requests):
        page = visit(url)
        expect(page.locator("main")).to_contain_text("sell.01", timeout=180_000)
        assert any("int8.safetensors" in line for line in requests)
        requests.clear()
        page.on("request", lambda request: requests.append(request.url))
        answers = [page.evaluate("body => send('label', body)", json.dumps(t)) for t in texts]
        page.get_by_role("radio").first.click()
        expect(page.locator("#attention")).to_be_visible()
        assert requests == []
        page.reload()
        expect(page.locator("main")).to_contain_text("sell.01", timeout=180_000)
        assert not any(kind in line for line in requests for kind in ("model/", ".wasm?", ".zip"))
    ours = frames(record for records in sgsrl.load()(texts) for record in records)
    theirs = frames(record for answer in answers for record in answer["records"])
    assert len({*ours} & {*theirs}) >= 0.97 * max(len(ours), len(theirs)) > 100


def test_a_browser_that_cannot_run_it_is_told_so(space, visit, expect):
    with served_files(space) as (url, _):
        page = visit(url, script="delete WebAssembly.Suspending")
        expect(page.get_by_role("status")).to_contain_text("This browser cannot run the model")
