"""What Tercet raises and warns of."""


class TercetError(Exception):
    """The base of Tercet's errors."""


class InputError(TercetError, ValueError):
    """The input cannot be run or read. The message says what was found and what was expected."""


class RunError(TercetError, RuntimeError):
    """A run failed, as when its motion blows up or its results cannot be written."""


class TercetWarning(UserWarning):
    """The run goes on, but its results may not be what was meant."""
