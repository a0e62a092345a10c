"""The data of a run: reading and checking it, building the lexicon, and making batches."""
