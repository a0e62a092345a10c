"""The list of output heads. The network, the labels, the loss and decoding all loop over it."""

from .base import OutputHead
from .happened import Happened
from .parts_of_speech import PartsOfSpeech
from .relations import Relations

# Add a new head at the end. Layers are made in this order, so it decides the initial weights of a
# seeded run. It is also the order of the keys in a frame.
OUTPUT_HEADS: list[OutputHead] = [
    PartsOfSpeech(
        key="pos",
        layer_name="pos_classifier",
        labels_key="pos_labels",
        logits_key="pos_logits",
        setting="names_pos",
        weight=0.5,
        weight_flag="senses_weight",
    ),
    Relations(
        key="relations",
        layer_name="relation_scorer",
        labels_key="relation_labels",
        logits_key="relation_logits",
        setting="relations",
        weight=4.0,
        weight_flag="relations_weight",
    ),
    Happened(
        key="happened",
        layer_name="judge",
        labels_key="happened_labels",
        logits_key="happened_logits",
        setting="judges_happened",
        weight=2.0,
        weight_flag="happened_weight",
    ),
]


def word_label_keys() -> dict[str, str]:
    """Map each loss term that has one label for each word to the key of its labels in a batch."""
    keys = {"heads": "head_labels", "predicates": "predicate_labels", "senses": "sense_labels"}
    return keys | {head.key: head.labels_key for head in OUTPUT_HEADS}


def default_loss_weights() -> dict[str, float]:
    """Return the default weight of each term of the model's loss."""
    weights = {"tags": 1.0, "heads": 8.0, "predicates": 8.0, "senses": 0.5}
    return weights | {head.key: head.weight for head in OUTPUT_HEADS}
