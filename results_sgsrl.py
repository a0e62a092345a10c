"""What labelling one input gives: a list of records, which a notebook draws."""

from typing import Any

from .drawing_sgsrl import CSS, draw_legend, draw_sentence
from .records_sgsrl import Record

_MOST_DRAWN = 50


class Sentences(list[Record]):
    """The labelled records of one input, in order."""

    def _repr_html_(self) -> str:
        drawn = "".join(map(draw_sentence, self[:_MOST_DRAWN]))
        if len(self) > _MOST_DRAWN:
            drawn += (
                f'<p class="sgsrl-note">The first {_MOST_DRAWN} of {len(self):,} sentences.</p>'
            )
        # Jupyter and Colab would otherwise set the text between two dollar signs as mathematics.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<style>{CSS}</style><div class="{classes}">{drawn}{draw_legend()}</div>'

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle must open where this class cannot be imported, as with a model's own code.
        return list, (list(self),)
