"""Labelling: opening a model, exporting it, the batch job, spaCy and the server."""
