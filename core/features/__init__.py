"""Words to the network's inputs: subwords, windows, the lexicon and batches."""
