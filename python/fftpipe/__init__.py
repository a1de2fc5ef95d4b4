"""FFTs, spectrograms and filters: each transform command of fftpipe, as a function of a path or an array.

>>> mel = fftpipe.spectrogram(samples, rate=16000, mel=80, n=400, hop=160)
"""

from . import _functions
from ._errors import Error, Note, UsageError
from ._functions import *
from ._native import __version__ as __version__

__all__ = ["Error", "Note", "UsageError"]
__all__ += _functions.__all__
