"""Input files for whole commands, each made when it is first asked for."""

import json
import shutil
import subprocess
import tarfile
import wave
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from .arrays import Array, as_complex, noise

RATE = 44100
CLIP_RATE = 16000
CLIPS = 2000


def sound(count: int, rate: int) -> Array:
    """A repeated sweep over quiet noise in 16 bits, which compresses about as a recording does."""
    time = np.arange(min(count, 60 * rate)) / rate
    minute = 0.4 * np.sin(2 * np.pi * (200 + 150 * (time % 10)) * (time % 10)) + 0.01 * noise(len(time))
    return np.resize(np.round(minute * 32767).astype("<i2"), count)


def write_wav(path: Path, samples: Array, rate: int) -> None:
    """`samples` is mono, or (samples, channels)."""
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.size // len(samples), 2, rate, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())


def read_wav(path: Path) -> Array:
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


def write_sigmf(path: Path, samples: Array) -> None:
    samples.tofile(path.with_suffix(".sigmf-data"))
    about = {"core:datatype": "ri16_le", "core:sample_rate": RATE, "core:version": "1.0.0"}
    path.write_text(json.dumps({"global": about, "captures": [{"core:sample_start": 0}], "annotations": []}))


WRITERS: dict[str, Callable[[Path, Array], object]] = {
    "wav": lambda path, samples: write_wav(path, samples, RATE),
    "npy": lambda path, samples: np.save(path, samples.astype(np.float32) / 32768),
    "s16": lambda path, samples: samples.tofile(path),
    "f32": lambda path, samples: (samples.astype("<f4") / 32768).tofile(path),
    "csv": lambda path, samples: path.write_text(
        "volts\n" + "\n".join(map(str, (samples / 32768).tolist())) + "\n"
    ),
    "sigmf-meta": write_sigmf,
}
ENCODED = ("flac", "mp3", "ogg", "opus", "m4a") if shutil.which("ffmpeg") else ()
CLIP_FORMAT = "flac" if shutil.which("flac") else "wav"


class Samples:
    def __init__(self, folder: Path, shrink: int) -> None:
        self.folder = folder
        self.shrink = shrink

    def shrunk(self, seconds: int) -> int:
        """The true length of a recording that is asked for with these seconds."""
        return max(seconds // self.shrink, 3)

    def made(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.folder / name
        if not path.exists():
            write(path)
        return path

    def made_by(self, command: Sequence[object], name: str) -> Path:
        """`command` lacks only the path to write."""
        return self.made(name, lambda path: subprocess.run([*map(str, command), str(path)], check=True))

    def recording(self, seconds: int, extension: str = "wav") -> Path:
        """Mono at RATE."""
        if extension not in WRITERS:
            return self.encoded(self.recording(seconds), extension)
        count = self.shrunk(seconds) * RATE
        return self.made(f"{seconds}s.{extension}", lambda path: WRITERS[extension](path, sound(count, RATE)))

    def stereo(self, seconds: int, extension: str) -> Path:
        """The right channel is the left one, a second later."""

        def write(path: Path) -> None:
            left = read_wav(self.recording(seconds))
            write_wav(path, np.stack([left, np.roll(left, RATE)], axis=1), RATE)

        return self.encoded(self.made(f"{seconds}s-stereo.wav", write), extension)

    def encoded(self, wav: Path, extension: str) -> Path:
        """With the encoder's defaults."""
        reference_encoder = extension == CLIP_FORMAT
        command = (
            ["flac", "-s", wav, "-o"]
            if reference_encoder
            else ["ffmpeg", "-nostdin", "-v", "error", "-i", wav]
        )
        return self.made_by(command, f"{wav.stem}.{extension}")

    def signal(self, length: int) -> Path:
        return self.made(f"{length}.npy", lambda path: np.save(path, noise(length)))

    def frames(self, megabytes: int) -> Path:
        """Raw complex f32 that repeats `frames_start`."""
        return self.repeated(self.frames_start().tobytes(), megabytes, "cf32")

    def capture(self, megabytes: int) -> Path:
        """Noise as a radio's 8-bit converter gives it."""
        return self.repeated(
            (127.5 + 20 * noise(1 << 20)).round().astype(np.uint8).tobytes(), megabytes, "cu8"
        )

    def repeated(self, megabyte: bytes, megabytes: int, extension: str) -> Path:
        def write(path: Path) -> None:
            with path.open("wb") as file:
                for _ in range(max(megabytes // self.shrink, 1)):
                    file.write(megabyte)

        return self.made(f"{megabytes}MB.{extension}", write)

    @staticmethod
    def frames_start() -> Array:
        return as_complex(noise(1 << 18).reshape(-1, 2))

    def clip_signals(self, count: int) -> list[Array]:
        """2 to 10 s each at CLIP_RATE, 6 s on average."""
        minute = sound(60 * CLIP_RATE, CLIP_RATE)
        spans = np.random.default_rng(0).integers(
            [0, 2 * CLIP_RATE], [50 * CLIP_RATE, 10 * CLIP_RATE], (max(count // self.shrink, 1), 2)
        )
        return [minute[start : start + length] for start, length in spans]

    def clips(self, count: int) -> Path:
        """A folder of `clip_signals`, named by their index."""

        def write(folder: Path) -> None:
            folder.mkdir()
            for index, signal in enumerate(self.clip_signals(count)):
                write_wav(folder / f"{index}.wav", signal, CLIP_RATE)
            if CLIP_FORMAT == "flac":
                subprocess.run(["flac", "-s", "--delete-input-file", *map(str, folder.iterdir())], check=True)

        return self.made(f"{count}-clips", write)

    def tar_of_clips(self, count: int) -> Path:
        def write(path: Path) -> None:
            with tarfile.open(path, "w") as shard:
                for clip in sorted(self.clips(count).iterdir()):
                    shard.add(clip, clip.name)

        return self.made(f"{count}-clips.tar", write)

    def segment_list(self, recording: Path, seconds: int, count: int) -> Path:
        """NeMo's lines for equal parts of so many seconds, named by their index."""
        about = {"audio_filepath": recording.name, "duration": seconds / count}
        lines = (json.dumps(about | {"id": i, "offset": i * seconds / count}) for i in range(count))
        return self.made(f"{recording.name}-{count}.jsonl", lambda path: path.write_text("\n".join(lines)))
