"""Scores to decisions: predicates, senses, trees and tags."""
