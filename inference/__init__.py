"""Runs trained models: loading, exporting, the batch job and the spaCy component."""
