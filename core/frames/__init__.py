"""Turns the network's decisions into frames, and adds what holds of them in any language."""
