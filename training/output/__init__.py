"""The output of a run: its folder, its checkpoints and its uploads."""
