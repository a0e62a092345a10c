"""Gives a phrasal verb its whole lemma, such as `tell off`, where no roleset has done so."""

from ...features.lexicon import Lexicon
from ...syntax import ParsedSentence


def add_particles(sentence: ParsedSentence, _: Lexicon) -> None:
    for verb, frame in sentence.frames.items():
        is_one_word = " " not in (frame.get("lemma") or " ")
        particles = [word for word in sentence.dependents(verb, "compound:prt") if word > verb]
        if frame.get("pos") == "VERB" and is_one_word and particles:
            frame["lemma"] += f" {sentence.words[particles[0]].lower()}"
