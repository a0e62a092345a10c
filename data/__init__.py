"""Corpora: one file per format, the datasets builder and the starter corpus."""
