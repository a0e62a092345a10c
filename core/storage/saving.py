"""Makes a saved model's folder a whole Hub repository, which loads where sgsrl is not installed."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig

from ..features.lexicon import Lexicon
from .folder_swap import AnyPath, swap_files, written_files
from .model_files import (
    CARD,
    CONFIG,
    EXPORT_KEY,
    GRAPH_WEIGHTS,
    GRAPHS,
    HANDLER,
    PROCESSOR_FILES,
    REQUIREMENTS,
    WEIGHTS,
    holds_model,
    read_json,
)
from .remote_code import MODEL_CODE, original_file, write_code
from .upgrades import upgrade_processor

LIBRARIES = ("numpy>=2.0", "sentencex>=1.0.11", "torch>=2.13", "transformers>=5.10")

_MODEL_FILES = (CONFIG, *PROCESSOR_FILES, *WEIGHTS.values(), *GRAPHS)
_WEIGHT_AND_CODE_SUFFIXES = (".safetensors", ".index.json", ".onnx", ".graph", ".py")
_PLAIN_CARD = """\
---
library_name: transformers
pipeline_tag: token-classification
tags:
- sgsrl
- semantic-role-labeling
---

# A semantic role labeller

This sgsrl model was saved outside a training run, so its data, accuracy and licence are unknown.

```python
import sgsrl
srl = sgsrl.load("path/to/this/model")
records = srl("The baker sold her old van yesterday.")
```

Or without sgsrl, after `pip install torch "transformers>=5.10" sentencex`:

```python
from transformers import pipeline
srl = pipeline("token-classification", model="path/to/this/model", trust_remote_code=True)
records = srl("The baker sold her old van yesterday.")
```
"""


@contextmanager
def saving(folder: AnyPath) -> Iterator[Path]:
    """Yield a draft folder. If the block succeeds, its files go into `folder` all together.

    They replace only files that sgsrl wrote, or those of an sgsrl model. Earlier files that the
    draft lacks are kept, except that saving new weights removes the old weights, export and code.
    """
    folder = Path(folder)
    code_files = (path.name for path in folder.glob("*_sgsrl.py"))
    replaced = [*_MODEL_FILES, *code_files] if holds_model(folder) else []
    with swap_files(folder, replace=replaced, keep=(CARD, HANDLER, REQUIREMENTS)) as draft:
        yield draft
        stale_suffixes = _WEIGHT_AND_CODE_SUFFIXES if (draft / CONFIG).exists() else ()
        for name in written_files(folder):
            if not (name.endswith(stale_suffixes) or (draft / name).exists()):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, draft / name)


def complete_repository(config: PreTrainedConfig, draft: Path, folder: Path) -> None:
    """Put everything except the weights and the config into `draft`.

    If neither folder has the card or the processor, that is copied from the model's origin.
    """
    for key in (EXPORT_KEY, GRAPH_WEIGHTS):
        vars(config).pop(key, None)  # The saved model is not an export, even if its origin was.

    def is_missing(name: str) -> bool:
        return not ((draft / name).exists() or (folder / name).exists())

    write_code(draft, MODEL_CODE, config.name_or_path)
    missing = list(filter(is_missing, (*PROCESSOR_FILES, CARD)))
    if missing and (processor := _original_processor(config)):
        for name in missing:
            if name == PROCESSOR_FILES[0]:
                (draft / name).write_text(json.dumps(processor, indent=2) + "\n", encoding="utf-8")
            elif source := original_file(config.name_or_path, name):
                shutil.copyfile(source, draft / name)
    libraries = [*LIBRARIES, "peft>=0.22"] if config.lora_rank else LIBRARIES
    (draft / REQUIREMENTS).write_text("\n".join(libraries) + "\n", encoding="utf-8")
    if is_missing(CARD):
        (draft / CARD).write_text(_PLAIN_CARD, encoding="utf-8")


def _original_processor(config: PreTrainedConfig) -> dict[str, Any] | None:
    """Return the origin's processor_config.json, if it still describes this model."""
    if not (path := original_file(config.name_or_path, PROCESSOR_FILES[0])):
        return None
    processor = upgrade_processor(read_json(path))
    labels = processor.get("roles"), len(Lexicon(processor.get("lexicon")).counts)
    return processor if labels == (config.roles, config.num_senses) else None
