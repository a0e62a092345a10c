"""The rules that hold for one language only. `registry.py` finds them by the language's code."""
