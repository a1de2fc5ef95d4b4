"""Work on two signals in CuPy. Of a transfer function it does only the cross spectrum."""

from typing import Any

import cupy
from cupyx.scipy import signal

from .arrays import Array, last_frames, taps_of
from .work import Work


class CupyPeer:
    def __init__(self, work: Work, data: Array) -> None:
        self.device: str = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        self.work = work
        self.data = cupy.asarray(data)
        self.taps = cupy.asarray(taps_of(work))

    def cross_density(self, signals: Any) -> Any:
        length = self.work.length
        return signal.csd(*signals, nperseg=length, noverlap=length - self.work.hop, detrend=False)[1]

    def launch(self) -> Any:
        if self.work.kind == "transfer":
            return self.cross_density(self.data)
        return signal.oaconvolve(self.data, self.taps, mode="valid")

    def finish(self) -> None:
        cupy.cuda.Device().synchronize()

    def free_memory(self) -> None:
        cupy.fft.config.get_plan_cache().clear()
        cupy.get_default_memory_pool().free_all_blocks()

    def ending(self, count: int) -> Array:
        is_average = self.work.kind == "transfer"
        result = self.cross_density(self.data[:, last_frames(self.work)]) if is_average else self.launch()
        ending: Array = result[-count:].get()
        return ending
