"""The work in PyTorch, whose transforms on a GPU are cuFFT's. Uncentred frames save it a pass."""

from collections.abc import Callable

import torch
from torch import Tensor

from .arrays import POWER_FLOOR, Array, mel_bank
from .work import Work

Launch = Callable[[], Tensor]


def plain(work: Work, data: Tensor) -> Launch:
    length, hop = work.length, work.hop
    axes = tuple(range(1, len(work.shape) + 1))
    window = torch.hann_window(length, dtype=data.dtype, device=data.device) if hop else None
    finish = decibels(work, data)

    if work.kind in ("irfft", "istft"):
        # NumPy ignores the imaginary parts at 0 and at Nyquist, and cuFFT needs them to be zero.
        data = data.clone()
        data[..., [0, -1] if length % 2 == 0 else [0], 1] = 0

    def stft() -> Tensor:
        return torch.stft(data, length, hop, window=window, center=False, return_complex=True).T

    launches: dict[str, Launch] = {
        "fft": lambda: torch.fft.fftn(torch.view_as_complex(data), dim=axes),
        "ifft": lambda: torch.fft.ifftn(torch.view_as_complex(data), dim=axes),
        "rfft": lambda: torch.fft.rfft(data),
        "irfft": lambda: torch.fft.irfft(torch.view_as_complex(data), length),
        "stft": stft,
        "istft": lambda: torch.istft(torch.view_as_complex(data).T, length, hop, window=window),
    }
    return launches.get(work.kind, lambda: finish(stft().abs().square()))


def to_decibels(power: Tensor) -> Tensor:
    return 10 * torch.log10(power.clamp_min(POWER_FLOOR))


def decibels(work: Work, like: Tensor) -> Callable[[Tensor], Tensor]:
    bank = torch.from_numpy(mel_bank(work.length, work.bands, work.rate)).to(like) if work.bands else None
    return lambda power: to_decibels(power if bank is None else power @ bank)


def compiled(work: Work, data: Tensor) -> Launch:
    """The compiler fuses no complex operation, so it gets the real steps on each side of the transform."""
    length, hop = work.length, work.hop
    window = torch.hann_window(length, dtype=data.dtype, device=data.device)
    of_power = decibels(work, data)
    framed = torch.compile(lambda signal: signal.unfold(0, length, hop) * window, dynamic=False)
    finish = torch.compile(
        lambda pairs: of_power(pairs[..., 0].square() + pairs[..., 1].square()), dynamic=False
    )
    if work.kind == "stft":
        return lambda: torch.fft.rfft(framed(data))
    return lambda: finish(torch.view_as_real(torch.fft.rfft(framed(data))))


def with_torchaudio(work: Work, data: Tensor) -> Launch:
    from torchaudio import transforms

    framing = {"n_fft": work.length, "hop_length": work.hop, "center": False}
    power = (
        transforms.MelSpectrogram(work.rate, n_mels=work.bands, norm="slaney", mel_scale="slaney", **framing)
        if work.bands
        else transforms.Spectrogram(**framing)
    )
    pipeline = torch.nn.Sequential(power, transforms.AmplitudeToDB()).to(data)
    return lambda: pipeline(data).T


def with_flashmel(work: Work, data: Tensor) -> Launch:
    """It stops at the power of the bands."""
    from flashmel import MelSpectrogram

    framing = {"n_fft": work.length, "hop_length": work.hop, "center": False}
    bands = MelSpectrogram(work.rate, n_mels=work.bands, norm="slaney", mel_scale="slaney", **framing)
    bands.to(data.device)
    return lambda: bands(data).T


PREPARE = {
    "torch": plain,
    "torch.compile": compiled,
    "torchaudio": with_torchaudio,
    "flashmel": with_flashmel,
}


class TorchPeer:
    def __init__(self, peer: str, work: Work, data: Array) -> None:
        self.on_gpu = work.device == "gpu"
        self.device = (
            torch.cuda.get_device_name() if self.on_gpu else f"{torch.get_num_threads()} CPU threads"
        )
        if self.on_gpu:
            torch.backends.cuda.cufft_plan_cache.clear()
        self.gives_power = peer == "flashmel"
        self.launch = PREPARE[peer](work, torch.from_numpy(data).to("cuda" if self.on_gpu else "cpu"))

    def finish(self) -> None:
        if self.on_gpu:
            torch.cuda.synchronize()

    def free_memory(self) -> None:
        """Gives back what PyTorch caches, since other trials share the GPU."""
        if self.on_gpu:
            torch.cuda.empty_cache()

    def ending(self, count: int) -> Array:
        result = self.launch()[-count:]
        if self.gives_power:
            result = to_decibels(result)
        if result.dtype == torch.complex32:
            result = torch.view_as_complex(torch.view_as_real(result).float())
        ending: Array = result.cpu().resolve_conj().numpy()
        return ending
