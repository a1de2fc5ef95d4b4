from typing import Any, Literal

from numpy.typing import NDArray

__version__: str

class Option:
    keyword: str
    value_name: str
    help: str
    group: str
    choices: list[str]
    hidden: bool
    type: Literal["other", "text", "count", "number"]

def summaries() -> dict[str, str]: ...
def options_of(command: str) -> list[Option]: ...
def likely_meant(typed: str, names: list[str]) -> str | None: ...

class Result:
    @property
    def __array_interface__(self) -> dict[str, Any]: ...

class Input:
    @staticmethod
    def of_path(path: bytes) -> Input: ...
    @staticmethod
    def of_array(array: NDArray[Any], typestr: str, base: object, name: str) -> Input: ...

class Job:
    lists: bool
    def __init__(
        self, command: str, options: tuple[tuple[str, bytes], ...], second: Input | None
    ) -> None: ...
    def run(
        self, input: Input, output: bytes | None, device: str
    ) -> tuple[Result | None, list[tuple[str, bool]]]: ...
