"""Describes a run for the public: its data, licence and command, without any local path."""

from dataclasses import dataclass
from typing import NamedTuple

UNKNOWN_LICENCE = "unknown"
# A card's `datasets` may hold only ids on the Hub. This key lists the other public corpora, so
# that a model which is trained further inherits their credits and limits.
OTHER_CORPORA = "other_corpora"


class Credit(NamedTuple):
    """A corpus, as a card names it."""

    name: str
    dataset_id: str | None = None  # Its `owner/name` on the Hub, or else a name without a slash.
    licence: str = UNKNOWN_LICENCE


EWT = Credit(
    "the English Web Treebank", "universal-dependencies/universal_dependencies", "cc-by-sa-4.0"
)
IT_HAPPENED = Credit("the English Web Treebank with It Happened", "it-happened", EWT.licence)
FRAME_EXAMPLES = Credit("the examples in PropBank's frame files", "propbank-examples", EWT.licence)
MEGA = Credit("MegaVeridicality", "megaveridicality", EWT.licence)
# Some of these corpora's texts are Wikipedia's or Wikivoyage's, and so are share-alike.
GUM = Credit("GUM's open genres", "gum", EWT.licence)
LITBANK = Credit("LitBank", "litbank", EWT.licence)
GAP = Credit("GAP", "gap", EWT.licence)
RE_DOCRED = Credit("Re-DocRED", "re-docred", EWT.licence)
MASC = Credit("MASC", "masc")
STARTER = Credit("sgsrl's model-labelled starter corpus", "sgsrl-starter", "apache-2.0")
UNPUBLISHED = Credit("a corpus that is not published here")


@dataclass(frozen=True)
class Provenance:
    """What a model was trained on, and how. The defaults describe an unknown run."""

    train: Credit = UNPUBLISHED
    mixed: tuple[Credit, ...] = ()
    unlabeled: Credit | None = None
    dev: Credit = UNPUBLISHED
    tests: tuple[Credit, ...] = ()
    base_model: str | None = None
    continues: bool = False  # Whether the run started from a trained sgsrl model.
    datasets: tuple[str, ...] = ()  # These include the starting model's data sets.
    licence: str = UNKNOWN_LICENCE
    command: str | None = None
    processes: int = 1
