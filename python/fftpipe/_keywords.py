"""Keywords become the texts that the command's options take, so that both have one parser."""

import functools
import os
from typing import Any

from . import _native
from ._errors import UsageError

Options = tuple[tuple[str, bytes], ...]


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def as_path(value: Any) -> bytes:
    path = os.fsencode(value) if is_path(value) else b""
    if not path or b"\0" in path:
        raise UsageError(f"{value!r} is not a path")
    return path


@functools.cache
def options_of(command: str) -> dict[str, _native.Option]:
    return {option.keyword: option for option in _native.options_of(command)}


def unknown_keyword(command: str, keyword: str) -> UsageError:
    offered = [name for name, option in options_of(command).items() if not option.hidden]
    meant = _native.likely_meant(keyword, [*offered, "output", "device"])
    cure = f"did you mean `{meant}`?" if meant else f"see help(fftpipe.{command})"
    return UsageError(f"{command} has no keyword `{keyword}`; {cure}")


def as_text(option: _native.Option, value: Any) -> bytes | None:
    """None for a flag that is not set."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    name = option.value_name
    if not name:
        if value not in (False, True):
            raise UsageError(f"`{option.keyword}` {value!r}: expected True or False")
        return b"" if value else None
    if isinstance(value, (int, float)):
        return str(value).encode()
    if is_path(value):
        return as_path(value) if name == "FILE" else os.fsencode(value)
    # A sequence is joined as the name of the value shows it: LO:HI, A[,B...] or WxH.
    separator = next((mark for mark in ":,x" if mark in name), None) if option.type == "other" else None
    if not isinstance(value, (tuple, list)) or not separator or "|".join(option.choices) == name:
        raise UsageError(f"`{option.keyword}`: expected {name}, not a {type(value).__name__}")
    return separator.join("" if part is None else str(part) for part in value).encode()


def as_options(command: str, keywords: dict[str, Any]) -> Options:
    known = options_of(command)
    options = []
    for keyword, value in keywords.items():
        if keyword not in known:
            raise unknown_keyword(command, keyword)
        if value is not None and (text := as_text(known[keyword], value)) is not None:
            options.append((keyword, text))
    return tuple(options)


def names_a_file(command: str, options: Options) -> bool:
    known = options_of(command)
    return any(
        "FILE" in known[keyword].value_name and os.fsdecode(text) not in known[keyword].choices
        for keyword, text in options
    )
