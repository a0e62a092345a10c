"""The transformers pipeline, which runs a `Labeller` on the torch model."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, cast

from transformers import Pipeline

from .core.errors import InputError
from .core.options import Options
from .core.runtime.torch_scorer import TorchScorer
from .core.schema import Record, without
from .core.storage.uploading import Publishable
from .labeller_sgsrl import Labeller
from .modeling_sgsrl import SgsrlModel
from .processing_sgsrl import SgsrlProcessor


class SgsrlPipeline(Publishable, Pipeline):
    """Find the predicates in text and label their semantic roles.

    ```python
    srl = pipeline("token-classification", model=MODEL, trust_remote_code=True)
    srl("Ravi sold the van. Mia cheered.")  # a list of records, one per sentence
    ```

    It takes the same inputs and options as `Labeller`.
    """

    InputError = InputError

    _load_processor = True  # type: ignore[assignment]
    _load_tokenizer = False  # type: ignore[assignment]
    _load_image_processor = False  # type: ignore[assignment]
    _load_video_processor = False  # type: ignore[assignment]
    _load_feature_extractor = False  # type: ignore[assignment]

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """Label a text or a record, or each one of a list or of any other iterable."""
        # The labeller makes its own batches, so these two settings of the base class are ignored.
        chosen = without(self._forward_params | options, "batch_size", "num_workers")
        return self._labeller(chosen)(inputs)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model, the processor and their code. The base class omits the processor."""
        with self._then_push(save_directory, kwargs):
            model = cast(SgsrlModel, self.model)
            model.save_pretrained(save_directory, processor=self.processor, **kwargs)

    def _sanitize_parameters(
        self, **options: Any
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        options.pop("local_files_only", None)  # `pipeline()` reads this, and passes it on too.
        # This raises for a bad option when the pipeline is made, and not at its first call.
        Options().updated(**{name: options[name] for name in options.keys() - {"block_words"}})
        return {}, options, {}

    def sentences_of(self, item: Any) -> Iterable[Record]:
        """Return the sentences of one input, as records."""
        return self._labeller({}).sentences_of(item)

    def preprocess(self, input_: Any, **_: Any) -> Any:
        """Return the input as it is: the labeller splits it into sentences."""
        return input_

    def _forward(self, input_tensors: Any, **parameters: Any) -> Any:
        return self._labeller(parameters)(input_tensors)

    def _labeller(self, options: Mapping[str, Any]) -> Labeller:
        """Return a new labeller. One that was kept would be out of date after further training."""
        examples = cast(SgsrlProcessor, self.processor).examples
        return Labeller(TorchScorer(self.model), examples, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        """Return the records as they are: the labeller has decoded them."""
        return model_outputs
