"""Makes the repository that is published: the full weights, their code, and an export beside them.

The model is saved again, so that no other file of its folder can be published by accident.
"""

import json
import logging
import shutil
from pathlib import Path

import torch

from ..core.storage.model_files import (
    CARD,
    CONFIG,
    EXPORT_KEY,
    GRAPH_WEIGHTS,
    REQUIREMENTS,
    WEIGHTS,
    export_files,
    read_json,
)
from ..inference.exporting.graphs import place_weights
from ..inference.exporting.tracing import write_export
from ..inference.finding import fetch_model
from ..inference.torch_models import load_model
from .card import address_card
from .published_files import drop_local_paths

logger = logging.getLogger(__name__)

# An endpoint installs these over its container's packages. Its server needs the container's old
# transformers, so that is not listed, and the bounds allow the container's numpy and tokenizers.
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
    """Write the repository of a saved model or an export into the empty folder `draft`."""
    source, config = fetch_model(name, cache_dir=cache_dir)
    model, processor = load_model(name, cache_dir=cache_dir)
    # Adapters are merged, because the endpoint's graphs need the whole encoder's weights.
    model.merged().save_pretrained(draft, processor=processor)
    saved_config = read_json(draft / CONFIG)
    try:
        if EXPORT_KEY in config:  # An existing export is copied, so that its labels do not change.
            for file in export_files(config):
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
        saved_config |= {key: config[key] for key in (EXPORT_KEY, GRAPH_WEIGHTS)}
        (draft / REQUIREMENTS).write_text("\n".join(ENDPOINT_LIBRARIES) + "\n", encoding="utf-8")
    (draft / CONFIG).write_text(json.dumps(saved_config), encoding="utf-8")
    drop_local_paths(draft)
    card = (draft / CARD).read_text(encoding="utf-8")
    (draft / CARD).write_text(address_card(card, model_id, space_id), encoding="utf-8")
