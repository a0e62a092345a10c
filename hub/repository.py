"""Makes the repository that is published: the full weights, their code, and an export beside them.

It is saved afresh, so that nothing else in the model's folder can get into it.
"""

import json
import logging
import shutil
from pathlib import Path

import torch

from ..core.storage.model_files import (
    CARD,
    CONFIG,
    EXPORT_FILES,
    EXPORT_KEY,
    GRAPH_WEIGHTS,
    REQUIREMENTS,
    WEIGHTS,
    read_json,
)
from ..inference.exporting.graphs import place_weights
from ..inference.exporting.tracing import write_export
from ..inference.finding import fetch_model
from ..inference.torch_models import load_model
from .card import address_card
from .published_files import drop_local_paths

logger = logging.getLogger(__name__)

# An endpoint installs these over its own packages. Its server needs its own old transformers, so
# they name none, and their bounds allow the numpy and the tokenizers that go with it.
ENDPOINT_LIBRARIES = (
    "numpy>=1.26",
    "onnxruntime>=1.23.2",
    "safetensors>=0.5",
    "sentencex>=1.0.11",
    "tokenizers>=0.21.1,<1",
)


def write_repository(
    name: str,
    draft: Path,
    *,
    cache_dir: str | None = None,
    model_id: str | None = None,
    space_id: str | None = None,
) -> None:
    """Fill an empty folder from a saved model or an export. Both keep their card."""
    source, config = fetch_model(name, cache_dir=cache_dir)
    model, processor = load_model(name, cache_dir=cache_dir)
    # An endpoint's graphs need the whole encoder.
    model.merged().save_pretrained(draft, processor=processor)
    saved = read_json(draft / CONFIG)
    try:
        if EXPORT_KEY in config:  # It is published as it is, so that it labels as it did.
            for file in EXPORT_FILES[config[EXPORT_KEY]]:
                shutil.copyfile(source / file, draft / file)
            place_weights(draft, WEIGHTS[config[EXPORT_KEY]])
        else:
            logger.info("Exporting the model for its endpoint, which takes up to a minute.")
            write_export(model, processor, draft, int8=False)
            config = read_json(draft / CONFIG)
    except torch.onnx.OnnxExporterError as error:
        cause = str(error).partition("\n")[0]
        logger.warning("With no export, an endpoint needs a container of your own: %s", cause)
    else:
        saved |= {key: config[key] for key in (EXPORT_KEY, GRAPH_WEIGHTS)}
        (draft / REQUIREMENTS).write_text("\n".join(ENDPOINT_LIBRARIES) + "\n", encoding="utf-8")
    (draft / CONFIG).write_text(json.dumps(saved), encoding="utf-8")
    drop_local_paths(draft)
    card = (draft / CARD).read_text(encoding="utf-8")
    (draft / CARD).write_text(address_card(card, model_id, space_id), encoding="utf-8")
