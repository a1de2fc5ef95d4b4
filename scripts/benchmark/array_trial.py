"""A trial (see trials.py) of one Python peer. Arguments: its name, then each piece of work as JSON."""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

from .arrays import Array, compute, exact_ending, input_of, relative_error
from .work import Work


class Peer(Protocol):
    device: str

    @property
    def launch(self) -> Callable[[], object]: ...
    def finish(self) -> None: ...
    def free_memory(self) -> None: ...
    def ending(self, count: int) -> Array: ...


class NumpyPeer:
    device = "1 CPU thread"

    def __init__(self, work: Work, data: Array) -> None:
        self.launch = partial(compute, work, data)

    def finish(self) -> None:
        """NumPy returns only once it is done."""

    def free_memory(self) -> None:
        """NumPy keeps none."""

    def ending(self, count: int) -> Array:
        return self.launch()[-count:]


def prepare(name: str, work: Work) -> Peer:
    peer: Peer
    if name == "NumPy":
        peer = NumpyPeer(work, input_of(work))
    elif name == "CuPy":
        from .cupy_peer import CupyPeer

        peer = CupyPeer(work, input_of(work))
    else:
        from .torch_peers import TorchPeer

        peer = TorchPeer(name, work, input_of(work))
    time_burst(peer, 1)
    peer.free_memory()
    return peer


def time_burst(peer: Peer, launches: int) -> float:
    start = time.perf_counter()
    for _ in range(launches):
        peer.launch()
    peer.finish()
    return (time.perf_counter() - start) / launches


def measure(peer: Peer, work: Work) -> dict[str, object]:
    """Times as the native peers do: bursts long enough to hide the cost of waiting for the device."""
    estimate = min(time_burst(peer, 1) for _ in range(2))
    launches = int(min(0.005 / estimate, 100)) + 1
    seconds = statistics.median(time_burst(peer, launches) for _ in range(15 if estimate < 0.1 else 3))
    exact = exact_ending(work, input_of(work))
    return {
        "device": peer.device,
        "seconds": seconds,
        "error": relative_error(peer.ending(len(exact)), exact),
    }


def pause(state: str) -> None:
    print(state, flush=True)
    sys.stdin.readline()


def main() -> None:
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")  # the trials are the parallel part
    name, *descriptions = sys.argv[1:]
    paused = False
    for fields in map(json.loads, descriptions):
        work = Work(**{**fields, "shape": tuple(fields["shape"])})
        try:
            peer = prepare(name, work)
            if not paused:
                pause("ready")
                paused = True
            report = measure(peer, work)
            peer.free_memory()
            del peer
        except Exception as failure:  # noqa: BLE001 - one failed row must not cost the others
            report = {"failure": f"{type(failure).__name__}: {' '.join(str(failure).split())[:200]}"}
        print(json.dumps(report), flush=True)
    if paused:
        pause("timed")


if __name__ == "__main__":
    main()
