"""What the functions raise and warn with."""


class Error(Exception):
    """A failure. Its message names the cause and, where there is one, the cure."""

    __module__ = "fftpipe"


class UsageError(Error, ValueError):
    """A call that contradicts itself or its input."""

    __module__ = "fftpipe"


class Note(UserWarning):
    """Something was assumed or added. A plain `UserWarning` says that the result may not be as expected."""

    __module__ = "fftpipe"
