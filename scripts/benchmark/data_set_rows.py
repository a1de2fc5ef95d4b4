"""Batches on data sets as they are stored, beside the same audio in its plainest form."""

import io
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from functools import partial

import numpy as np

from .arrays import relative_error
from .jobs import SPEECH_MEL, Commands, Jobs, mel_error, mel_options
from .results import OURS, Target
from .samples import CLIP_FORMAT, CLIP_RATE, CLIPS, Samples
from .settings import Settings
from .whole_commands import Command, Contest

SEGMENTS = 500
WHISPER = ["spectrogram", "--preset", "whisper"]


def tar_shard(jobs: Jobs) -> Commands:
    source, output = jobs.samples.tar_of_clips(CLIPS), jobs.samples.folder / "features"
    signals = jobs.samples.clip_signals(CLIPS)

    def check() -> float:
        with tarfile.open(output / source.name) as shard:
            if len(shard.getnames()) != len(signals):
                raise ValueError("some clips have no result")
            last = shard.extractfile(f"{len(signals) - 1}.npy")
            assert last
            return mel_error(io.BytesIO(last.read()), signals[-1], CLIP_RATE, SPEECH_MEL)

    line = jobs.ours("batch", "spectrogram", *mel_options(*SPEECH_MEL), source, "-o", output)
    return {OURS: Command(line, check, [output]), "as files": jobs.batch(CLIPS)[OURS]}


def segments(jobs: Jobs) -> Commands:
    """Together they cover the recording. The last one is checked against the single command."""
    seconds, count = jobs.samples.shrunk(3600), max(SEGMENTS // jobs.samples.shrink, 1)
    source, output = jobs.samples.recording(3600, "opus"), jobs.samples.folder / "features"
    listing = jobs.samples.segment_list(source, seconds, count)

    def check() -> float:
        times = ["--start", (count - 1) * seconds / count, "--duration", seconds / count]
        single = jobs.plain("npy", *WHISPER, source, *times)
        subprocess.run([str(word) for word in single.words], check=True, capture_output=True)
        return relative_error(np.load(output / f"{count - 1}.npy"), np.load(single.removed[0]))

    line = jobs.ours("batch", *WHISPER, "--list", listing, "-o", output)
    return {OURS: Command(line, check, [output]), "all of it": jobs.plain("npy", *WHISPER, source)}


def data_set_rows(settings: Settings, samples: Samples) -> Iterator[Contest]:
    jobs = Jobs(settings.fftpipe, samples, "cpu")
    name = f"{CLIPS} {CLIP_FORMAT} clips in a tar to log-mel"
    yield Contest(name, (Target("as files"),), partial(tar_shard, jobs))
    if shutil.which("ffmpeg"):
        name = f"{SEGMENTS} segments of 1 h of Opus, --preset whisper"
        yield Contest(name, (Target("all of it", 1 / 1.5),), partial(segments, jobs))
