"""Makes a saved model's folder a whole Hub repository, which loads where sgsrl is not installed."""

import json
import logging
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from transformers import PreTrainedConfig
from transformers.dynamic_module_utils import get_relative_imports
from transformers.utils.hub import cached_file

logger = logging.getLogger(__name__)

CARD = "README.md"
HANDLER = "handler.py"
REQUIREMENTS = "requirements.txt"
PROCESSOR_FILES = ("processor_config.json", "tokenizer.json", "tokenizer_config.json")
LIBRARIES = ("numpy>=2.0", "sentencex>=1.0", "torch>=2.13", "transformers>=5.27")

_HERE = Path(__file__).parent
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
from transformers import pipeline
srl = pipeline("token-classification", model="path/to/this/model", trust_remote_code=True)
records = srl("The baker sold her old van yesterday.")
```
"""


def complete_repository(config: PreTrainedConfig, folder: str | os.PathLike[str]) -> None:
    """Put all but the weights and the config into `folder`, and name the pipeline in `config`.

    A card or a processor that the folder lacks comes from where the model was loaded.
    """
    config.custom_pipelines = {
        "token-classification": {"impl": "pipeline_sgsrl.SgsrlPipeline", "pt": ["AutoModel"]}
    }
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)

    def locate(name: str) -> Path | None:
        # As remote code, we have beside us only the files that loading the model imported.
        own = _HERE / "hub" / name if name == HANDLER else _HERE / name
        return own if own.is_file() else _original(config, name)

    sources = code_files(locate) | {HANDLER: locate(HANDLER)}
    if missing := [name for name, source in sources.items() if source is None]:
        logger.warning(
            "%s lacks %s, which could not be fetched from %s.",
            *(folder, ", ".join(missing), config.name_or_path),
        )
    wanted = [name for name in (*PROCESSOR_FILES, CARD) if not (folder / name).exists()]
    if wanted and _has_original_labels(config):
        sources |= {name: _original(config, name) for name in wanted}
    for name, source in sources.items():
        target = folder / name
        if source and not (target.exists() and target.samefile(source)):
            shutil.copyfile(source, target)
    (folder / REQUIREMENTS).write_text("\n".join(LIBRARIES) + "\n", encoding="utf-8")
    if not (folder / CARD).exists():
        (folder / CARD).write_text(_PLAIN_CARD, encoding="utf-8")


def code_files(locate: Callable[[str], Path | None]) -> dict[str, Path | None]:
    """Find the model's and the pipeline's files, and all that they import."""
    found: dict[str, Path | None] = {}
    waiting = ["modeling_sgsrl.py", "pipeline_sgsrl.py"]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = path = locate(name)
            waiting += [f"{module}.py" for module in get_relative_imports(path)] if path else []
    return found


def _has_original_labels(config: PreTrainedConfig) -> bool:
    """Tell whether the original's processor and card still describe this model."""
    if not (path := _original(config, PROCESSOR_FILES[0])):
        return False
    processor = json.loads(path.read_bytes())
    labels = (processor.get("roles"), len(processor.get("senses", [])))
    return bool(labels == (config.roles, config.num_senses))


def _original(config: PreTrainedConfig, name: str) -> Path | None:
    """Return a file of the folder or repository that the model was loaded from."""
    if not config.name_or_path:
        return None
    # Code from the Hub runs in a folder named after its commit.
    revision = _HERE.name if re.fullmatch("[0-9a-f]{40}", _HERE.name) else None
    try:
        path = cached_file(config.name_or_path, name, revision=revision)
    except (OSError, ValueError):
        return None
    return Path(path) if path else None
