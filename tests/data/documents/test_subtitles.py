import io
import random
import textwrap

import pytest

from documents import sentences
from sgsrl.core.errors import InputError
from sgsrl.data.documents import read_document

CUES = ["The water company did not", "raise bills for\nZoë Shah. It cut", "them in May."]
READ = ["The water company did not raise bills for Zoë Shah .", "It cut them in May ."]


def subtitles(cues, kind="srt", seconds=2):
    def block(number, text):
        start, end = (
            f"00:{t // 60:02}:{t % 60:02}.000" for t in (number * seconds, number * seconds + 2)
        )
        return {
            "srt": f"{number + 1}\n{start} --> {end}\n".replace(".", ","),
            "vtt": f"NOTE Jo checked this.\n\ncue-{number}\n{start} --> {end} align:start\n",
            "sbv": f"{start},{end}\n",
        }[kind] + f"{text}\n\n"

    return "WEBVTT\nKind: captions\n\n" * (kind == "vtt") + "".join(
        block(*cue) for cue in enumerate(cues)
    )


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.srt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return sentences(tmp_path / name, encoding=encoding)

    return read


@pytest.mark.parametrize("kind", ["srt", "vtt", "sbv"])
@pytest.mark.parametrize("name", ["a.srt", "a.VTT", "a.txt", "a"])
@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16"), ("\r", "cp1252")]
)
def test_sentences_cross_cues_whatever_the_name(read, kind, name, newline, encoding):
    assert read(subtitles(CUES, kind).replace("\n", newline), name, encoding) == READ


def test_subtitles_read_from_a_pipe_a_folder_and_by_their_offsets(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(subtitles(CUES).encode())))
    assert sentences("-") == READ
    (tmp_path / "a.txt").write_text(subtitles(CUES), encoding="utf-8")
    assert sentences(tmp_path) == sentences(tmp_path, input_format="text") == READ
    assert read_document(tmp_path / "a.txt") == " ".join(CUES).replace("\n", " ")
    assert "00:00:00" in " ".join(sentences(tmp_path / "a.txt", input_format="text"))


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<i>Jo &amp; Al</i> did", '<font color="red">not</font> pay.'], "Jo & Al did not pay ."),
        (["- Who paid\n- Mia did."], "Who paid|Mia did ."),
        (["Jo did not...", "...pay Al...", "at all."], "Jo did not pay Al at all ."),
        (["Jo did not", "[Music]", "[coughs] pay. (LAUGHS)"], "Jo did not pay ."),
        (["Jo did [not] pay."], "Jo did [ not ] pay ."),
        (
            ["<v Jo Li>I did not</v>", "<v Jo Li>pay.", "<v Al>We know."],
            "Jo Li : I did not pay .|Al : We know .",
        ),
        (
            ["Jo Li: I did not", "Jo Li: pay", "Al: We know."],
            "Jo Li : I did not pay|Al : We know .",
        ),
        (["He wrote to", "Ana: pay now."], "He wrote to Ana : pay now ."),
        (["No.", "No.", "No."], "No .|No .|No ."),
        (["THE WATER COMPANY", "RAISED BILLS"], "THE WATER COMPANY RAISED BILLS"),
        (["Jo paid", "500", "dollars."], "Jo paid 500 dollars ."),
        (
            [
                "the regional water",
                "the regional water\ncompany<00:00:03.000><c> raised</c>",
                "company raised",
                "company raised\nbills",
            ],
            "the regional water company raised bills",
        ),
    ],
)
def test_only_what_is_said_is_read_and_each_turn_stands_alone(read, kind, cues, expected):
    assert read(subtitles(cues, kind)) == expected.split("|")


def test_a_long_silence_ends_a_sentence_unless_it_plainly_goes_on(read):
    cues = ["Leith, 1940", "Jo did not", "pay."]
    assert read(subtitles(cues, seconds=10)) == ["Leith , 1940", "Jo did not pay ."]


@pytest.mark.parametrize("seed", range(10))
def test_prose_cut_into_cues_anywhere_reads_back(read, seed):
    draw = random.Random(seed)
    expected = draw.choices(READ, k=20)
    text = " ".join(expected).replace(" .", ".")
    cues = [
        textwrap.fill(cue, draw.randint(10, 40))
        for cue in textwrap.wrap(text, draw.randint(10, 80))
    ]
    assert read(subtitles(cues, draw.choice(["srt", "vtt"]))) == expected


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_a_damaged_cue_is_named_and_not_dropped(read, kind):
    with pytest.raises(InputError, match=r"cue.*has no valid start and end"):
        read(subtitles(CUES, kind).replace("--> 00:00:04", "-> 00:00:04"))


def test_other_text_and_a_huge_file_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="subtitles begin with"):
        read("Mia left.")
    assert read("12\nMia left at 10:00.", "a.txt")[-1].endswith("Mia left at 10:00 .")
    monkeypatch.setattr("sgsrl.data.documents.subtitles.MAX_SUBTITLE_CHARACTERS", 5)
    with pytest.raises(InputError, match="may have 5 characters"):
        read(subtitles(CUES))
