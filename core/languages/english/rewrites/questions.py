"""Turns a statement into a question."""

from ....features.rearranging import Added, Item, rearranged, without_happened
from ....schema import Frame, Record
from ....syntax import ParsedSentence
from ..word_forms import forms_for_tag
from .corpus import Corpus
from .grammar import complements_of, is_simple_active, subject_of

_HAPPENED_IF_ASKED = 0.25  # A yes-or-no question does not say that its event happened.
_DETERMINERS = {"the", "a", "an", "this", "that", "my", "your", "his", "her", "our", "their"}


def ask(sentence: ParsedSentence, corpus: Corpus, *, yes_or_no: bool = False) -> Record | None:
    """Turn `She paid for the tea.` into `Which tea did she pay for?`

    With `yes_or_no`, it becomes `Did she pay for the tea?`
    """
    words, verb = sentence.words, sentence.heads.index(-1)
    subject = subject_of(sentence, verb)
    if not is_simple_active(sentence, verb) or subject[0] != 0 or words[-1] != ".":
        return None
    candidates = [
        (preposition, noun_phrase)
        for preposition, noun_phrase in complements_of(sentence, verb)
        if words[noun_phrase[0]] in _DETERMINERS
    ]
    if not (candidates or yes_or_no):
        return None
    preposition, asked = ([], []) if yes_or_no else corpus.random.choice(candidates)
    new_words = {
        **dict.fromkeys(asked[:1], "Which"),
        0: corpus.mid_sentence_form(sentence, 0),
        len(words) - 1: "?",
    }
    auxiliary: Item = subject[-1] + 1
    if auxiliary not in sentence.dependents(verb, "aux"):
        new_words[verb] = lemma = sentence.frames[verb]["lemma"].split()[0]
        forms_of_do = {lemma: "do"} | dict.fromkeys(forms_for_tag(lemma, "VBZ"), "does")
        frame: Frame = {"predicate": 0, "sense": "do.01", "lemma": "do", "pos": "AUX"}
        auxiliary = Added(forms_of_do.get(words[verb], "did"), verb, "aux", frame=frame)
    elif not words[subject[-1] + 1].isalpha():  # A contraction such as `'ll` cannot be moved.
        return None
    record = without_happened(sentence.record)
    for frame in record["frames"]:
        if yes_or_no and frame["predicate"] == verb:
            frame["happened"] = _HAPPENED_IF_ASKED
    rest = [word for word in range(len(words)) if word not in asked and word != auxiliary]
    return rearranged(
        record,
        [*asked, auxiliary, *rest],
        words=new_words,
        relations=dict.fromkeys(asked[:1], "det"),
        stranded=preposition,
        capitalise=True,
    )
