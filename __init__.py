"""Syntax-guided semantic role labelling. Imports nothing heavy, so that the command starts fast."""

__version__ = "0.1.0"
