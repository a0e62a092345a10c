"""The error that is raised for a mistake in the user's input."""


class InputError(ValueError):
    """A mistake in what the user gave us. The message is meant to be shown as it is."""
