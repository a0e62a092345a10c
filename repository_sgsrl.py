"""Makes a saved model's folder a repository that loads where sgsrl is not installed."""

import os
import shutil
from pathlib import Path

from transformers import PreTrainedConfig
from transformers.utils.hub import cached_file

# The files that loading a model does not import, so that transformers does not copy them.
_OTHER_CODE = (
    "pipeline_sgsrl.py",
    "processing_sgsrl.py",
    "senses_sgsrl.py",
    "text_sgsrl.py",
    "windows_sgsrl.py",
)


def complete_repository(config: PreTrainedConfig, folder: str | os.PathLike[str]) -> None:
    """Copy the rest of the code into `folder`, and name the pipeline in `config`."""
    config.custom_pipelines = {
        "token-classification": {"impl": "pipeline_sgsrl.SgsrlPipeline", "pt": ["AutoModel"]}
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in _OTHER_CODE:
        source = Path(__file__).with_name(name)
        if not source.exists():
            # We are remote code ourselves: the file is in the repository that we came from.
            source = Path(str(cached_file(config.name_or_path, name)))
        target = Path(folder, name)
        if not (target.exists() and target.samefile(source)):
            shutil.copyfile(source, target)
