"""Decisions to frames, and what follows from them."""
