"""Replaces names and pronouns by invented names, which the encoder cannot have seen."""

from random import Random

from ....features.rearranging import rearranged
from ....schema import Record
from ....syntax import ParsedSentence
from .corpus import Corpus

_SYLLABLES = "ka ri mo zu ney thal ba ox iv lo sha dre el un ti vo gan es qui jor wen ad py"


def rename(sentence: ParsedSentence, corpus: Corpus) -> Record | None:
    """Turn `He thanked Sam.` into `@kazuney thanked Oxlo.`"""
    names = {
        position: _invent_name(corpus.random)
        for position, word in enumerate(sentence.words)
        if sentence.relations[position] in ("nsubj", "obj", "iobj")
        and not sentence.children[position]
        and position not in sentence.frames
        and (word.lower() in ("he", "she", "him", "her") or corpus.is_name(word))
    }
    return rearranged(sentence.record, range(len(sentence.words)), words=names) if names else None


def _invent_name(random: Random) -> str:
    name = "".join(random.choices(_SYLLABLES.split(), k=random.randint(1, 3)))
    return random.choice([name.title()] * 4 + [f"@{name}", f"@{name}_{len(name)}", name])
