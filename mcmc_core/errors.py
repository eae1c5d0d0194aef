"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message gives the cause and the remedy, fit to show to a student."""
