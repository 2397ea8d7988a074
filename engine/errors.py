"""Failures whose message is written for the person who asked."""


class UsherError(Exception):
    """Something that the person can understand and act on. Its text is shown to them as it is."""


class UnknownFilmError(UsherError):
    """The film is not in the catalogue."""


class UnsupportedError(UsherError):
    """The catalogue lacks what the request needs, such as runtimes for a runtime filter."""


class DamagedModelError(UsherError):
    """A saved model is incomplete, corrupt or in another format, and has to be built again."""
