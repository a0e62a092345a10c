"""The frames page in a browser: search, filters and pages."""

from linked_story import STORY, linked
from scoring_cases import record
from sgsrl.pages.frames_page import page_ends, render_fragment

MARKUP = "</noscript><img/src='x'/onerror=\"alert(1)\">&amp;"


def sentence(text, tags, head=None, score=0.9, **frame):
    result = record(tags, words=text.split())
    result["frames"][0].update({"pos": "VERB"} | frame)
    result["frames"][0]["spans"][0].update(head=head, score=score)
    return result


CORPUS = [
    sentence("Mia sold it", "B-ARG0 B-V B-ARG1", sense="sell.01"),
    sentence("Ravi paid Mia", "B-ARG0 B-V B-ARG2", sense="pay.01", score=0.3),
    sentence("Miami never sells", "B-ARG0 B-ARGM-NEG B-V", sense=None, lemma="sell"),
    sentence("Mia ’s son left", "B-ARG0 I-ARG0 I-ARG0 B-V", head=2),
    sentence("Go said MIA", "B-ARG0 B-V B-C-ARG0"),
    sentence("has gone", "B-V O", pos="AUX"),
    sentence("the sale", "O B-V", pos="NOUN"),
    sentence(f"{MARKUP} ran", "B-ARG0 B-V", lemma=MARKUP),
    {"words": ["Hello", "Mia"], "frames": []},
]


def page_of(*blocks):
    before, after = page_ends()
    return before + "".join(map(render_fragment, blocks)) + after


def shown(page):
    return [text.split()[0] for text in page.locator(".sgsrl-text").all_text_contents()]


def test_search_by_word_role_and_lemma(visit):
    page = visit(page_of(CORPUS[:4], CORPUS[4:]))
    assert page.get_by_role("status").text_content() == "8 frames in 9 sentences"
    page.focus("[name=word]")
    page.keyboard.type("mia")
    assert shown(page) == ["Mia", "Ravi", "Mia", "Go", "Hello"]
    page.keyboard.type(" as arg0")
    assert shown(page) == ["Mia", "Mia", "Go"]
    assert page.locator(".found bdi").all_text_contents() == ["Mia", "Mia ’s son", "MIA"]
    page.check("[name=head]")
    assert shown(page) == ["Mia", "Go"]
    page.fill("[name=word]", "mia*")
    page.fill("[name=lemma]", "sell")
    assert shown(page) == ["Mia", "Miami"]
    page.fill("[name=lemma]", "")
    page.select_option("[name=role]", "ARG2")
    assert shown(page) == ["Ravi"]
    page.select_option("[name=role]", "")
    page.fill("[name=word]", MARKUP)
    assert shown(page) == [MARKUP]


def test_filters_by_touch_on_a_phone(visit):
    page = visit(page_of(CORPUS), "phone")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.get_by_label("Hide adjectives").is_hidden()
    page.get_by_text("How to read a frame").tap()
    assert page.get_by_text("Who or what acts").is_visible()
    for label, left in (("Hide auxiliaries", 7), ("Hide nouns", 6)):
        page.get_by_label(label).tap()
        assert page.locator(".sgsrl-frame").count() == left
    unsure = page.get_by_text("ARG0 doer or cause · 30%")
    page.select_option("[name=unsure]", "only")
    assert shown(page) == ["Ravi"] and unsure.is_visible()
    page.select_option("[name=unsure]", "hide")
    assert "Ravi" in shown(page) and unsure.is_hidden()
    page.get_by_label("Negated only").tap()
    assert shown(page) == ["Miami"]


def test_a_large_page_builds_only_what_is_in_view_and_a_reload_keeps_the_place(visit):
    page = visit(page_of(*[CORPUS[:2]] * 1000))
    assert page.evaluate("document.querySelectorAll('*').length") < 2000
    page.fill("[name=word]", "Ravi")
    page.get_by_role("button", name="Next").click()
    status = "1,000 frames in 1,000 of 2,000 sentences · page 2 of 20"
    assert page.get_by_role("status").text_content() == status
    page.evaluate("scrollTo(0, 3000)")
    page.reload()
    page.wait_for_function("scrollY === 3000")
    assert page.get_by_role("status").text_content() == status
    page.go_back()
    page.get_by_text("page 1 of 20").wait_for()


def test_without_scripts_every_sentence_is_shown(visit):
    page = visit(page_of(CORPUS), java_script_enabled=False)
    assert page.locator(".sgsrl-sentence:visible").count() == len(CORPUS)
    assert page.locator("form").is_hidden()


def test_events_are_counted_filtered_and_found_by_a_whole_name(visit):
    def event(text, **frame):
        result = sentence(text, "B-ARG0 I-ARG0 B-V", head=0, lemma=text.split()[2], **frame)
        result["frames"][0]["spans"][0]["parties"] = [{"start": 0, "end": 2}]
        return result

    said = {"start": 0, "end": 1, "text": "Police"}
    corpus = [
        event("Mia Chen paid"),
        event("Mia Chen left", source=said, status="fact"),
        event("Jo Li paid"),
    ]
    corpus += [event("Al Wu paid", happened=0.1), event("Bo Xi is", pos="AUX", sense="be.01")]
    corpus += [event("Ed Ng paid", status="denied")]
    page = visit(page_of(corpus))
    links = page.locator(".commonest a").all_text_contents()
    assert links[:4] == ["fact 4", "denied 1", "open 1", "Mia Chen 2"]
    page.get_by_role("link", name="paid 2").click()
    page.get_by_text("2 frames in 2 of 6").wait_for()
    page.get_by_role("link", name="Bo Xi 1").click()
    page.get_by_text("1 frame in 1 of 6").wait_for()
    page.fill("[name=word]", "chen")
    assert shown(page) == ["Mia", "Mia"]
    page.fill("[name=source]", "police")
    assert page.locator(".sgsrl-source:visible").all_text_contents() == ["source: Police"]
    page.select_option("[name=status]", "denied")
    assert "1 frame without “Status”" in page.get_by_role("status").text_content()


def test_a_search_minds_neither_accents_nor_inflection_and_one_button_clears_it(visit):
    corpus = [
        sentence("Álvarez sold it", "B-ARG0 B-V B-ARG1", lemma="sell"),
        sentence("Alvarez sells it", "B-ARG0 B-V B-ARG1", lemma="sell"),
        sentence("Wałęsa gave up", "B-ARG0 B-V I-V", lemma="give up"),
    ]
    page = visit(page_of(corpus))
    clear = page.get_by_role("button", name="Clear")
    assert clear.is_hidden()
    page.get_by_role("link", name="give up 1").click()
    page.get_by_text("1 frame in 1 of 3").wait_for()
    clear.click()
    assert len(shown(page)) == 3 and clear.is_hidden()
    assert page.locator("input:checked").count() == 0 and "lemma" not in page.url
    sellers = ["Álvarez", "Alvarez"]
    for field, typed, found in [
        *(("word", typed, sellers) for typed in ("Alvarez", "A\u0301lvarez", "sold", "sell")),
        ("word", "walesa", ["Wałęsa"]),
        ("lemma", "sold", sellers),
        ("lemma", "gave up", ["Wałęsa"]),
    ]:
        page.fill(f"[name={field}]", typed)
        assert shown(page) == found, typed
        clear.click()


def test_a_person_is_found_under_all_their_mentions_and_listed_once(visit):
    page = visit(page_of(STORY[:2], STORY[2:]))
    agents = page.locator(".commonest dd").nth(1).locator("a").all_text_contents()
    assert agents == ["Maria Delgado 4", "Delgado 's brother 2"]
    page.get_by_role("link", name="Maria Delgado 4").click()
    page.get_by_text("4 frames in 4 of 8").wait_for()
    hers = ["Maria", "She", "The", "Delgado"]
    assert shown(page) == hers
    page.get_by_role("button", name="Clear").click()
    page.fill("[name=word]", "Delgado")
    assert shown(page) == [*hers, "Delgado", "He", "Then"]
    page.check("[name=head]")
    for typed in "Delgado", "maria", "mayor":
        page.fill("[name=word]", typed)
        assert shown(page) == hers
    page.fill("[name=word]", "she")
    assert shown(page) == ["She", "Later"]
    page.fill("[name=word]", "")
    page.fill("[name=source]", "delgado")
    assert page.locator("main .sgsrl-source").all_text_contents() == ["source: she (Maria Delgado)"]


def test_what_one_document_calls_a_man_does_not_find_another_documents_man(visit):
    def about_a_man(text, form, document):
        return linked(text, "B-ARG0 B-V", (0, 1), (0, 1, 0, form, "a man")) | {"document": document}

    rows = [
        ("thief ran", "description", "a"),
        ("He fell", "pronoun", "a"),
        ("he won", "pronoun", "b"),
    ]
    page = visit(page_of([about_a_man(*row) for row in rows]))
    page.fill("[name=word]", "thief")
    assert shown(page) == ["thief", "He"]
