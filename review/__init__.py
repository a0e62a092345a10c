"""Drafts for a person to correct: picking them, writing them, and reading them back."""
