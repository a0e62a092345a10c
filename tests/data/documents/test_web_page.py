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


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("2<sup>10</sup> or 1.5<sup>n</sup> or 10<sup>0.5</sup>", "2¹⁰ or 1.5ⁿ or 10^0.5"),
        ("kg<sup>-1</sup> day<sup>−1</sup> s<sup>–2</sup>", "kg⁻¹ day⁻¹ s⁻²"),
        ("R<sup>2</sup>, e<sup>x</sup>, 5 in<sup>2</sup>", "R², e^x, 5 in²"),
        ("E = mc<sup>2</sup> and (1+r)<sup>n+1</sup>", "E = mc² and (1+r)ⁿ⁺¹"),
        ("Ca<sup>2+</sup> and <sup>14</sup>C in CO<sub>2</sub>", "Ca²⁺ and ¹⁴C in CO2"),
        ("1<sup>1</sup>/<sub>2</sub> cups", "1 1/2 cups"),
        ("<math><msup><mi>x</mi><mn>2</mn></msup><annotation>x2</annotation></math>", "x^2"),
        ("Jo<sup><a href=#n><i>[</i>note 1<i>]</i></a></sup> paid", "Jo paid"),
        ("in 1990<sup>3</sup>, Jo's<sup>4</sup> (all)<sup>5</sup>", "in 1990, Jo's (all)"),
        ("12<sup>a</sup> of 40<sup>1,2</sup>, 5 kg<sup><a href='#n'>2</a></sup>", "12 of 40, 5 kg"),
        ("5 <font face='Symbol, serif'>m</font>g", "5 µg"),
    ],
)
def test_an_exponent_stays_and_a_notes_mark_goes(paragraphs, page, expected):
    assert paragraphs(page) == [expected]


@pytest.mark.parametrize(
    ("sheet", "markup"),
    [
        ("", "<span hidden>never </span>"),
        ("", "<div hidden><p>never</p></div>"),
        ("", "<span style='color: red; DISPLAY : none'><b>never</b> </span>"),
        ("", "<span style='visibility:hidden'>never </span>"),
        ("", "<span style='font-size:0px'>never </span><i style='opacity:0'>not </i>"),
        ("", "<span style='position:absolute;left:-9999px'>never </span>"),
        ("", "<dialog>never</dialog><video>not</video>"),
        (".a, .b { display: none }", "<span class='c b'>never </span>"),
        ("div > #x { display: none } span { display: inline }", "<span id=x>never </span>"),
        ("i + b { display: none !important }", "<i></i><b style='display:inline'>never </b>"),
        ("@media screen { .a { clip: rect(0, 0, 0, 0) } }", "<span class=a>never </span>"),
        ("[data-old] { text-decoration: line-through }", "<span data-old>never </span>"),
    ],
)
def test_hidden_words_are_left_out_and_counted(paragraphs, caplog, sheet, markup):
    with caplog.at_level("INFO"):
        assert paragraphs(f"<style>{sheet}</style><div>The firm {markup}paid.") == [
            "The firm paid."
        ]
    assert "word(s) that the page hides" in caplog.text


@pytest.mark.parametrize(
    "style",
    [
        "<style media=print>.a { display: none }</style>",
        "<style>@media print { .a { display: none } }</style>",
        "<style>.a { display: none } @media (min-width: 40em) { .a { display: inline } }</style>",
        "<style>.a::before, .a:hover, p .a, .b { display: none } body { display: none }</style>",
        "<style>div { visibility: hidden } b, i { visibility: visible }</style>",
        "<style>div { font-size: 0 } b, i { font-size: 12px }</style>",
        "<style>.a { opacity: 0.5; font-size: 0.8em } !! { display: none }</style>",
        "<!-- <style>.a { display: none }</style> -->",
    ],
)
def test_a_rule_that_does_not_hide_on_a_screen_drops_nothing(paragraphs, style):
    page = f"{style}<div><i>Jo </i><b class=a aria-hidden=true>never</b><i> paid.</i></div>"
    assert paragraphs(page) == ["Jo never paid."]


def test_style_sheets_hold_at_any_depth(paragraphs):
    page = (
        "<style>div .a { display: none }</style><div>"
        + "<b>" * 5000
        + "Jo <i class=a>never </i>paid."
    )
    assert paragraphs(page) == ["Jo paid."]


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
