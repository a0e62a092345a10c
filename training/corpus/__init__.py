"""What a run learns from: its sentences, their checks, its lexicon and its batches."""
