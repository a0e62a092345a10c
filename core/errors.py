"""The one error that is the user's to mend."""


class InputError(ValueError):
    """A mistake in what the user gave us. The message is meant to be shown as it is."""
