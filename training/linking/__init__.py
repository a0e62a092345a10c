"""Trains a model's linker, and leaves the rest of the model as it is."""
