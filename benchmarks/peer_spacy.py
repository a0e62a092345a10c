"""Times spaCy's `en_core_web_sm` without NER. `peers.py` runs this in spaCy's own environment."""

import json
import sys

import spacy
from timing import LATENCY_REPEATS, median_seconds  # type: ignore[import-not-found]

_BATCH_ARTICLES = 8  # The default of 256 would leave a second process too little to do.


def main() -> None:
    job = json.load(sys.stdin)
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    options = {"n_process": job["processes"], "batch_size": _BATCH_ARTICLES}
    seconds = {
        "latency": median_seconds(lambda: nlp(job["latency"]), LATENCY_REPEATS),
        "text": median_seconds(lambda: list(nlp.pipe(job["text"], **options)), job["repeats"]),
    }
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
