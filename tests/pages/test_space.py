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
# The Hub shows a Space in an iframe with these permissions.
SANDBOX = (
    "allow-downloads allow-forms allow-modals allow-pointer-lock allow-popups allow-same-origin "
    "allow-popups-to-escape-sandbox allow-scripts allow-storage-access-by-user-activation"
)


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


def test_the_libraries_come_with_their_licences(space):
    for name, words in [
        ("Tokenizers.js", "Apache License"),
        ("sentencex-wasm", "Permission is hereby granted"),
        ("onnxruntime", "Permission is hereby granted"),
    ]:
        assert words in (space / "lib" / f"{name}.LICENSE.txt").read_text(encoding="utf-8")


def test_in_another_sites_iframe_it_keeps_the_text_and_drops_old_work(
    space, visit, expect, tmp_path
):
    secret = "Zorblat sold the van."
    with served_files(space) as (url, requests), served_files(tmp_path) as (outer, outer_requests):
        (tmp_path / "index.html").write_text(
            '<link rel="icon" href="data:,"><script>heard = []; onmessage = e => heard.push(e.data)'
            f'</script><iframe src="{url}" sandbox="{SANDBOX}" width="900" height="700"></iframe>'
        )
        page = visit(outer.replace("127.0.0.1", "localhost"), embedded=url)
        inner = page.frame_locator("iframe")
        box = inner.get_by_label("English text")
        box.fill(secret)
        page.reload()
        expect(box).to_have_value(secret)
        expect(inner.locator("main")).to_contain_text("Zorblat", timeout=180_000)
        seen = "[heard, location.href, history.state, {...sessionStorage}, document.cookie]"
        visible = page.evaluate(seen), page.frames[1].url, page.frames[1].name
        assert "Zorblat" not in str([visible, requests, outer_requests])

        # The first text has begun when the others come, and the last must wait for none of them.
        answers = page.frames[1].evaluate(
            """async ([long, short]) => {
                const first = send("label", long);
                await new Promise(resolve => setTimeout(resolve, 50));
                return Promise.all([first, ...[long, long, short].map(t => send("label", t))]);
            }""",
            [json.dumps("Mia sold the van and left. " * 70), json.dumps("Ravi paid.")],
        )
    assert [answer.get("error") is None for answer in answers] == [False, False, False, True]
    assert all("took its place" in answer["error"] for answer in answers[:3])
    assert answers[3]["records"][0]["frames"][0]["sense"] == "pay.01"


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
