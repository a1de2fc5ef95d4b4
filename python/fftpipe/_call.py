"""What all the functions do: hand their arguments to the library, and its result and remarks back."""

import functools
import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Note, UsageError
from ._keywords import Options, as_options, as_path, is_path, names_a_file

# From `warnings.warn` to the user's line.
CALLER = 4


def as_input(signal: Any, name: str) -> _native.Input:
    if is_path(signal):
        return _native.Input.of_path(as_path(signal))
    try:
        # Neither copies. `__array__` comes first, since PyTorch's DLPack drops the sign of a lazily negated view.
        by_dlpack = not hasattr(signal, "__array__") and hasattr(signal, "__dlpack__")
        array = np.from_dlpack(signal) if by_dlpack else np.asarray(signal)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise UsageError(f"{name}: NumPy cannot read it: {error}") from error
    if array.dtype.kind not in "biufc":
        raise UsageError(f"{name}: expected a path or numbers, not {type(signal).__name__} of {array.dtype}")
    return _native.Input.of_array(array, array.dtype.str, array.base, name)


@functools.lru_cache(maxsize=64)
def kept_job(command: str, options: Options) -> _native.Job | None:
    """None if an option names a file, which may have changed by the next call."""
    return None if names_a_file(command, options) else _native.Job(command, options, None)


# Another thread may hold a lock in one of them at the fork.
os.register_at_fork(after_in_child=kept_job.cache_clear)


def job_for(command: str, keywords: dict[str, Any]) -> _native.Job:
    second = keywords.get("with_")
    if second is not None and not is_path(second):
        # The job needs a path, and then reads the array in its stead.
        options = as_options(command, keywords | {"with_": "array"})
        return _native.Job(command, options, as_input(second, "`with_`"))
    options = as_options(command, keywords)
    return kept_job(command, options) or _native.Job(command, options, None)


def run(job: _native.Job, source: _native.Input, output: Any, device: str) -> NDArray[Any] | None:
    result, remarks = job.run(source, None if output is None else as_path(output), device)
    for text, is_note in remarks:
        warnings.warn(text, Note if is_note else UserWarning, stacklevel=CALLER)
    return None if result is None else np.asarray(result)


def call(command: str, signal: Any, keywords: dict[str, Any]) -> NDArray[Any] | None:
    output = keywords.pop("output", None)
    device = keywords.pop("device", None)
    device = (os.environ.get("FFTPIPE_DEVICE") if device is None else str(device)) or "auto"
    job = job_for(command, keywords)
    source = as_input(signal, "the array")
    to = keywords.get("to")
    is_table = job.lists if to is None else str(to).lower() == "csv"
    if output is not None or not is_table:
        return run(job, source, output, device)

    import tempfile  # slow to import, and seldom needed

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "table.csv")
        run(job, source, path, device)
        return np.genfromtxt(path, delimiter=",", names=True, ndmin=1, encoding="utf-8")
