"""Reads tables of texts, and writes tables of rows."""
