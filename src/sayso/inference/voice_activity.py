"""Where in a recording somebody speaks. Whisper invents words for silence and noise, so it is shown neither.

A voice is told from the rest by three things together: it rises above the background, it has a pitch, and it keeps
that pitch for the length of a vowel. Hiss and clatter have no pitch, and hum does not rise.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sayso.inference.recordings import RATE, Samples

PASSAGE_SECONDS = 30  # all that Whisper takes at once

_HOP, _FRAME, _FFT = RATE // 100, RATE // 25, 1024
_PER_SECOND = RATE // _HOP
_BAND = slice(120 * _FFT // RATE, 3000 * _FFT // RATE)
_PERIODS = slice(RATE // 450, RATE // 60)  # of a child's voice to a bass, in samples
_FAINTEST = 1e-3  # about -70 dB of full scale
_ABOVE_BACKGROUND = 1.8
_PITCH_STRENGTH = 0.3
_PITCH_DRIFT = 0.08
_VOWEL_FRAMES = 5
_MARGIN_FRAMES = 60  # kept on each side of a vowel, for consonants and faint words


def passages(samples: Samples) -> list[Samples]:
    """The speech without its long pauses, cut where it is quietest into pieces that Whisper can take."""
    if len(samples) < _FRAME + _VOWEL_FRAMES * _HOP:
        return []
    frames = sliding_window_view(samples, _FRAME)[::_HOP]
    # The background is measured block by block, as it may change during a long note.
    blocks = np.array_split(frames, -(-len(frames) // (PASSAGE_SECONDS * _PER_SECOND)))
    vowels = np.concatenate([_vowels(block) for block in blocks])
    near = sliding_window_view(np.pad(vowels, _MARGIN_FRAMES), 2 * _MARGIN_FRAMES + 1).any(axis=1)
    return _cut(samples[: len(vowels) * _HOP].reshape(-1, _HOP)[near])


def _vowels(frames: Samples) -> NDArray[np.bool_]:
    spectra = np.zeros((len(frames), _FFT // 2 + 1), np.float32)
    spectra[:, _BAND] = np.abs(np.fft.rfft(frames * np.hanning(_FRAME).astype(np.float32), _FFT))[:, _BAND]
    power = (spectra**2).sum(axis=1)
    is_loud = power > max(_FAINTEST, _ABOVE_BACKGROUND * float(np.percentile(power, 10)))

    # Of magnitudes and not of powers, so that one strong rumble does not pass for a row of harmonics.
    correlation = np.fft.irfft(spectra)
    period = _PERIODS.start + correlation[:, _PERIODS].argmax(axis=1)
    has_pitch = correlation[:, _PERIODS].max(axis=1) > _PITCH_STRENGTH * correlation[:, 0]
    is_steady = np.abs(np.diff(period, prepend=period[0])) <= _PITCH_DRIFT * period

    voiced = np.pad(is_loud & has_pitch & is_steady, (0, _VOWEL_FRAMES - 1))
    return np.asarray(sliding_window_view(voiced, _VOWEL_FRAMES).all(axis=1))


def _cut(hops: Samples) -> list[Samples]:
    longest, pieces = PASSAGE_SECONDS * _PER_SECOND, []
    while len(hops) > longest:
        earliest = longest * 2 // 3
        pause = _PER_SECOND // 3
        loudness = sliding_window_view((hops[earliest:longest] ** 2).sum(axis=1), pause).sum(axis=1)
        end = earliest + int(loudness.argmin()) + pause // 2
        pieces.append(hops[:end].ravel())
        hops = hops[end:]
    return [*pieces, hops.ravel()] if len(hops) else pieces
