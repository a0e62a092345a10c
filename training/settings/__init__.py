"""A run's arguments, from a recipe and flags."""
