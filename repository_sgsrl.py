"""Makes a saved model's folder a whole Hub repository, which loads where sgsrl is not installed."""

import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from transformers import PreTrainedConfig
from transformers.dynamic_module_utils import get_relative_imports
from transformers.utils.hub import cached_file

from .layout_sgsrl import (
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
    read_lexicon,
)
from .writing_sgsrl import own_files, replace_folder

logger = logging.getLogger(__name__)

LIBRARIES = ("numpy>=2.0", "sentencex>=1.0", "torch>=2.13", "transformers>=5.10")

_HERE = Path(__file__).parent
_MODEL_FILES = (CONFIG, *PROCESSOR_FILES, *WEIGHTS.values(), *GRAPHS)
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
def saving(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a draft folder, whose files go into `folder` together if the block ends well.

    They replace only our own files or an sgsrl model's. New weights take the old ones' export away.
    """
    folder = Path(folder)
    replaced = [*_MODEL_FILES, *(path.name for path in folder.glob("*_sgsrl.py"))]
    replaced = replaced if holds_model(folder) else []
    with replace_folder(folder, replace=replaced, keep=(CARD, HANDLER, REQUIREMENTS)) as draft:
        yield draft
        has_weights = (draft / CONFIG).exists()
        for name in own_files(folder):
            is_stale = has_weights and name.endswith(
                (".safetensors", ".index.json", ".onnx", ".graph", ".py")
            )
            if not (is_stale or (draft / name).exists()):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, draft / name)


def complete_repository(config: PreTrainedConfig, draft: Path, folder: Path) -> None:
    """Put all but the weights and the config into `draft`, and name the pipeline in `config`.

    A card or a processor that both folders lack comes from where the model was loaded.
    """
    config.custom_pipelines = {
        "token-classification": {"impl": "pipeline_sgsrl.SgsrlPipeline", "pt": ["AutoModel"]}
    }
    for key in (EXPORT_KEY, GRAPH_WEIGHTS):
        vars(config).pop(key, None)

    def locate(name: str) -> Path | None:
        # As remote code, we have beside us only the files that loading the model imported.
        own = _HERE / "hub" / name if name == HANDLER else _HERE / name
        return own if own.is_file() else _original(config, name)

    def is_lacking(name: str) -> bool:
        return not ((draft / name).exists() or (folder / name).exists())

    sources = code_files(locate) | {HANDLER: locate(HANDLER)}
    if missing := [name for name, source in sources.items() if source is None]:
        logger.warning(
            "%s lacks %s, which could not be fetched from %s.",
            *(folder, ", ".join(missing), config.name_or_path),
        )
    wanted = list(filter(is_lacking, (*PROCESSOR_FILES, CARD)))
    if wanted and _has_original_labels(config):
        sources |= {name: _original(config, name) for name in wanted}
    for name, source in sources.items():
        if source:
            shutil.copyfile(source, draft / name)
    (draft / REQUIREMENTS).write_text("\n".join(LIBRARIES) + "\n", encoding="utf-8")
    if is_lacking(CARD):
        (draft / CARD).write_text(_PLAIN_CARD, encoding="utf-8")


def copy_description(config: PreTrainedConfig, draft: Path) -> None:
    """Copy the processor's files and any card from where the model was loaded, without code."""
    for name in (*PROCESSOR_FILES, CARD):
        if source := _original(config, name):
            shutil.copyfile(source, draft / name)


def code_files(locate: Callable[[str], Path | None]) -> dict[str, Path | None]:
    """Find the files of the model, the pipeline and an export, and all that they import."""
    found: dict[str, Path | None] = {}
    waiting = ["modeling_sgsrl.py", "pipeline_sgsrl.py", "export_scorer_sgsrl.py"]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = path = locate(name)
            waiting += [f"{module}.py" for module in get_relative_imports(path)] if path else []
    return found


def _has_original_labels(config: PreTrainedConfig) -> bool:
    """Tell whether the original's processor and card still describe this model."""
    if not (path := _original(config, PROCESSOR_FILES[0])):
        return False
    processor = read_json(path)
    lexicon = read_lexicon(processor.get("senses"), processor.get("lexicon"))
    return bool((processor.get("roles"), len(lexicon.counts)) == (config.roles, config.num_senses))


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
