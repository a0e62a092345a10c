"""Turns an active clause into a passive one."""

from ....features.rearranging import Added, Item, rearranged, with_spans
from ....schema import NOUN, Frame, Record
from ....syntax import ParsedSentence
from ..word_forms import forms_for_tag, lemmas_of
from .corpus import Corpus
from .grammar import OBJECT_PRONOUNS, complements_of, head_of, is_simple_active, subject_of

_SUBJECT_PRONOUNS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
# The form of `be` that follows each auxiliary. A verb with any other auxiliary is left active.
_BE_AFTER = dict.fromkeys(("had", "has", "have"), "been") | dict.fromkeys(
    ("will", "would", "can", "could", "should", "may", "might", "must"), "be"
)


def make_passive(
    sentence: ParsedSentence, corpus: Corpus, *, light_verb: bool = False, stranding: bool = False
) -> Record | None:
    """Turn `She sold the van.` into `The van was sold by her.`, at the first verb that allows it.

    With `light_verb`, `took a walk` becomes `a walk was taken`. With `stranding`, `paid for it`
    becomes `it was paid for`.
    """
    for verb, frame in sentence.frames.items():
        if (
            str(frame.get("sense")).endswith(".LV") == light_verb
            and is_simple_active(sentence, verb)
            and frame["lemma"] not in ("have", "get")
            and (light_verb or any(span["role"] == "ARG0" for span in frame["spans"]))
            and not sentence.dependents(verb, "xcomp", "ccomp")
        ):
            for preposition, patient in complements_of(sentence, verb):
                follows_verb = (preposition + patient)[0] == verb + 1
                if follows_verb and (light_verb or bool(preposition) == stranding):
                    return _swap(sentence, corpus, verb, preposition, patient, light_verb)
    return None


def _swap(
    sentence: ParsedSentence,
    corpus: Corpus,
    verb: int,
    preposition: list[int],
    patient: list[int],
    must_keep_agent: bool,
) -> Record | None:
    """Make the patient the subject. The agent is dropped, or follows the verb after `by`."""
    words, frame, agent = sentence.words, sentence.frames[verb], subject_of(sentence, verb)
    agent_head, patient_head = head_of(sentence, agent), head_of(sentence, patient)
    agent_word, patient_word = words[agent_head].lower(), words[patient_head].lower()
    auxiliaries = list(range(agent[-1] + 1, verb))
    auxiliary = " ".join(words[agent[-1] + 1 : verb])
    if (
        agent_word in ("who", "that", "which")
        or not sentence.frames.keys().isdisjoint(agent)
        or "self" in words[patient_head]
        or " " in frame["lemma"]  # The verb has a particle.
        or auxiliaries != sentence.dependents(verb, "aux")
        or (auxiliaries and auxiliary not in _BE_AFTER)
        or words[-1] == "?"
    ):
        return None
    singular = lemmas_of(patient_word).get(NOUN, patient_word)
    is_plural = patient_word in ("them", "us", "you") or singular != patient_word
    be_frame: Frame = {"predicate": 0, "sense": "be.03", "lemma": "be", "pos": "AUX"}
    be_form = _BE_AFTER.get(auxiliary, "were" if is_plural else "was")
    be = Added(be_form, verb, "aux:pass", (agent_head, verb), be_frame)
    new_words = {
        agent[0]: corpus.mid_sentence_form(sentence, agent[0]),
        verb: forms_for_tag(frame["lemma"], "VBN")[0],
        patient_head: _SUBJECT_PRONOUNS.get(patient_word, words[patient_head]),
    }
    if agent_word in OBJECT_PRONOUNS:
        new_words[agent_head] = OBJECT_PRONOUNS[agent_word]
    if auxiliary in ("has", "have"):
        new_words[auxiliaries[0]] = "have" if is_plural or patient_word == "me" else "has"
    record = sentence.record
    by_phrase: list[Item] = [Added("by", agent_head, "case", (agent_head,)), *agent]
    chance_of_dropping = 0.9 if agent_word in (*OBJECT_PRONOUNS, "you", "it") else 0.3
    if not must_keep_agent and corpus.random.random() < chance_of_dropping:
        spans = [span for span in frame["spans"] if span["start"] not in agent]
        record, by_phrase = with_spans(record, verb, spans), []
    before, after = range(agent[0]), range(patient[-1] + 1, len(words))
    return rearranged(
        record,
        [*before, *patient, *auxiliaries, be, verb, *preposition, *by_phrase, *after],
        words=new_words,
        relations={agent_head: "obl:agent", patient_head: "nsubj:pass"},
        stranded=preposition,
        capitalise=True,
    )
