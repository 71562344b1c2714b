"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sayso.inference.recordings import RATE, Samples
from sayso.inference.voice_activity import PASSAGE_SECONDS

_WINDOW, _HOP = 400, 160
_DECADES = 8  # of power below the loudest that are kept
# Slaney's mel scale is linear up to this knee, and logarithmic above it.
_KNEE_HERTZ, _KNEE_MELS, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def log_mel(passage: Samples, bands: int) -> NDArray[np.float32]:
    """By band and frame, filled up with silence to the one length that Whisper takes."""
    filled = np.pad(passage, (0, PASSAGE_SECONDS * RATE - len(passage)))
    frames = sliding_window_view(np.pad(filled, _WINDOW // 2, "reflect"), _WINDOW)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1])) ** 2
    # Not `@`, whose idle threads would go on spinning on the cores that the model is about to need.
    logs = np.log10(np.maximum(np.einsum("bf,tf->bt", _filters(bands), power), 1e-10))
    return np.ascontiguousarray((np.maximum(logs, logs.max() - _DECADES) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area, evenly spaced in mels."""
    mels = np.linspace(0, _KNEE_MELS + np.log(RATE / 2 / _KNEE_HERTZ) / _LOG_STEP, bands + 2)
    above = _KNEE_HERTZ * np.exp(_LOG_STEP * (mels - _KNEE_MELS))
    corners = np.where(mels < _KNEE_MELS, mels * _KNEE_HERTZ / _KNEE_MELS, above)
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    triangles = sliding_window_view(corners, 3)
    return np.array([np.interp(hertz, each, [0, 2 / (each[2] - each[0]), 0]) for each in triangles])
