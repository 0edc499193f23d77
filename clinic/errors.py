"""The faults that the workspace answers in its own ways."""

from ..schema.errors import PreceptorError


class StoreError(PreceptorError):
    """The store cannot be opened, read or written."""


class NotFoundError(PreceptorError):
    """It is not there, or it is not this person's to see. The two look alike."""


class ConflictError(PreceptorError):
    """The session is not in a state that allows this."""
