"""Scoring, error analysis and reports."""
