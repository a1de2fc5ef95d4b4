"""A step of the build: writes a function and its type stub for each transform command, from its options."""

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fftpipe import _native
else:
    import _native  # the package cannot be imported before this has run

ORIGIN = "# Made by the build from the options of the commands.\n"
STUB_HEAD = """
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, overload

from numpy.typing import ArrayLike, NDArray

class _Tensor(Protocol):
    def __dlpack_device__(self) -> Any: ...

_Path: TypeAlias = str | PathLike[str]
_Signal: TypeAlias = _Path | ArrayLike | _Tensor
"""
ABOUT = """
`signal` is a path, or an array or CPU tensor whose time axis is the last. The result is the array of the
command's .npy file. A table, as `to="csv"` asks for, comes as an array with named columns.

Defaults are in brackets. Text is read as on the command line, as in "3k" or "25ms", and a value of several
parts may be a tuple.
"""
OWN_KEYWORDS = {
    "Output": ("output", "PATH", "Write this file, whose extension picks the format, and return None"),
    "General": (
        "device",
        "DEVICE",
        "auto, gpu, cpu, builtin, an index or a part of a name [FFTPIPE_DEVICE, or auto]",
    ),
}
TYPES = {
    "text": "str",
    "count": "int | str",
    "number": "float | str",
    "other": "float | str | Sequence[float | str | None]",
}


def offered_options(command: str) -> list["_native.Option"]:
    return [each for each in _native.options_of(command) if not each.hidden and each.group != "Terminal"]


def annotation(option: "_native.Option") -> str:
    if not option.value_name:
        return "bool"
    if option.keyword == "with_":
        return "_Signal"
    if "FILE" in option.value_name:
        return "_Path"
    if option.value_name.lower() == "|".join(option.choices):
        words = option.value_name.split("|")
        return f"Literal[{', '.join(word if word.isdigit() else repr(word) for word in words)}]"
    return TYPES[option.type]


def docstring(command: str, summary: str) -> str:
    groups = {group: [entry] for group, entry in OWN_KEYWORDS.items()}
    for option in offered_options(command):
        value = "PATH|ARRAY" if option.keyword == "with_" else option.value_name or "True"
        groups.setdefault(option.group, []).append((option.keyword, value, option.help))
    # The command's summary may go on about files and pipes.
    lines = [summary.partition(". ")[0] + ".", *ABOUT.splitlines()]
    for group in sorted(groups, key=lambda name: name in ("Input", *OWN_KEYWORDS)):
        lines += ["", f"{group}:"]
        for keyword, value, text in groups[group]:
            lines += textwrap.wrap(
                f"{keyword}={value}: {text}", 100, initial_indent=" " * 4, subsequent_indent=" " * 8
            )
    return textwrap.indent('r"""' + "\n".join(lines) + '\n"""\n', " " * 4)


def function(command: str, text: str) -> str:
    return (
        f'\n\ndef {command}(signal, /, **keywords):\n{text}    return call("{command}", signal, keywords)\n'
    )


def stub(command: str, text: str) -> str:
    types = {option.keyword: annotation(option) for option in offered_options(command)} | {
        "device": "int | str"
    }
    keywords = "".join(f"    {keyword}: {kind} | None = None,\n" for keyword, kind in types.items())
    return "".join(
        f"\n@overload\ndef {command}(\n    signal: _Signal,\n    /,\n    *,\n    output: {output},\n{keywords}) -> {result}:\n{text}"
        for output, result in [("None = None", "NDArray[Any]"), ("_Path", "None")]
    )


def main(package: Path) -> None:
    texts = {command: docstring(command, summary) for command, summary in _native.summaries().items()}
    names = f"\n__all__ = {sorted(texts)}\n"
    functions = "".join(map(function, texts, texts.values()))
    (package / "_functions.py").write_text(ORIGIN + "from ._call import call\n" + names + functions, "utf-8")
    stubs = "".join(map(stub, texts, texts.values()))
    (package / "_functions.pyi").write_text(ORIGIN + STUB_HEAD + names + stubs, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
