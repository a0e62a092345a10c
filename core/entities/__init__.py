"""Finds the mentions of a document, links them into entities, and names those."""
