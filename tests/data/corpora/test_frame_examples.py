from xml.etree import ElementTree

import pytest

from sgsrl.data.corpora.frame_examples import parse_example
from sgsrl.data.sources import read_records

TEXT = "`` Ida turned the kiln off at noon ''"
KILN = '<arg type="ARG1" start="3" end="4">the kiln</arg>'


def parsed(arguments, relloc="2 5", text=TEXT):
    frame = f'<propbank><rel relloc="{relloc}"/>{arguments}</propbank>'
    return parse_example(
        "a", "turn_off.07", ElementTree.fromstring(f"<e><text>{text}</text>{frame}</e>")
    )


def test_an_example_is_a_partial_record_with_its_particle():
    record = parsed(KILN + '<arg type="ARGM-PNC" start="6" end="7">at noon</arg>')
    assert record["partial"] and record["words"][0] == record["words"][-1] == '"'
    (frame,) = record["frames"]
    spans = [tuple(span.values()) for span in frame["spans"]]
    assert spans == [("V", 2, 3), ("ARG1", 3, 5), ("C-V", 5, 6), ("ARGM-PRP", 6, 8)]


@pytest.mark.parametrize(
    "changes",
    [
        {"arguments": KILN.replace("4", "3")},
        {"arguments": KILN.replace("3", "?")},
        {"arguments": KILN.replace("ARG1", "ARG6")},
        {"arguments": KILN * 2},
        {"relloc": "2 40"},
        {"relloc": "1 2"},
        {"text": TEXT.replace("Ida", "*trace*")},
    ],
)
def test_an_unsound_example_is_left_out(changes):
    assert parsed(**{"arguments": KILN} | changes) is None


def test_no_example_shares_seven_words_with_a_benchmark_and_a_short_copy_is_noted(shared, caplog):
    def runs(source):
        records = list(read_records(source, data_dir=shared / "ewt"))
        words = (record["words"] for record in records)
        return len(records), {
            tuple(sentence[start : start + 7])
            for sentence in words
            for start in range(len(sentence) - 6)
            if "".join(sentence[start : start + 7]).isalpha()
        }

    count, examples = runs("propbank-examples:train")
    assert count == 19_511
    assert "has 21,209 examples, and the whole has 23,407" in caplog.text
    for benchmark in ("ewt:dev", "ewt:test", "masc:dev", "masc:test"):
        assert examples.isdisjoint(runs(benchmark)[1])
