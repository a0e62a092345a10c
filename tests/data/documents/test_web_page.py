import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.data.documents import read_document


@pytest.fixture(scope="module")
def paragraphs(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "a.html"

    def read(page, encoding="utf-8"):
        path.write_bytes(page.encode(encoding))
        return read_document(path, encoding).split("\n\n")

    return read


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<pre>The clerk signed the lease.</pre>", "The clerk signed the lease."),
        ("<p>See:<pre><code>Jo paid\n  late.</code></pre>", "See:|Jo paid\n  late."),
        (
            "The mayor <del>did not sign</del> signed it.<sup>3</sup> He left.",
            "The mayor signed it. He left.",
        ),
        (
            "Jo <s>never</s> paid.<sup><a>[12]</a></sup> Mia <strike>won</strike>did.",
            "Jo paid. Mia did.",
        ),
        ('Jo <i style="text-decoration: line-through">never </i>paid<sup>a</sup>.', "Jo paid."),
        ("On the 1<sup>st</sup>, 10<sup>3</sup> m<sup>2</sup> burnt.", "On the 1st, 10³ m² burnt."),
        (
            "<style>p {}</style><script>a < b</script><nav>Jo <b>did</b>n't\n<a>go</a>.",
            "Jo didn't go.",
        ),
        ("<table><tr><td>Mia left<td><p>Jo came<p>Al ran</table>", "Mia left|Jo came|Al ran"),
        ("<font>" * 5000 + "Jo came</html><p>Mia left", "Jo came|Mia left"),
        (
            '<?xml version="1.0" encoding="latin-1"?><meta charset="latin-1">Zoë &amp; Jo',
            "Zoë & Jo",
        ),
        ("<!-- nothing -->", ""),
        ("", ""),
    ],
    ids=range(12),
)
def test_a_page_gives_what_a_reader_reads(paragraphs, page, expected):
    assert paragraphs(page) == expected.split("|")


WORDS = st.text("aZé<>&*_|#`🙂", min_size=1, max_size=5)
INLINE = st.sampled_from(
    ["{}", "<b>{}</b>", "<a href='x'><i>{}</i></a>", "{}<del>no</del>", "<!--c-->{}"]
)
BLOCKS = st.sampled_from(
    ["<p>{}", "<div>{}</div>", "<ul><li>{}</ul>", "<table><td>{}</table>", "<h2>{}</h2>"]
)


@given(st.lists(st.tuples(BLOCKS, st.lists(st.tuples(INLINE, WORDS), min_size=1)), min_size=1))
def test_any_markup_around_words_gives_the_words(paragraphs, blocks):
    page = "\n".join(
        block.format("\n ".join(tag.format(html.escape(word)) for tag, word in words))
        for block, words in blocks
    )
    assert paragraphs(page) == [" ".join(word for _, word in words) for _, words in blocks]


def test_a_named_encoding_reads_and_a_huge_page_is_refused(paragraphs, monkeypatch):
    assert (
        paragraphs("<p>Zoë left", "cp1252") == paragraphs("<p>Zoë left", "utf-16") == ["Zoë left"]
    )
    monkeypatch.setattr("sgsrl.data.documents.web_page.MAX_HTML_CHARACTERS", 5)
    with pytest.raises(InputError, match="may have 5 characters"):
        paragraphs("<p>Mia left")
