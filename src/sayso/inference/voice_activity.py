"""Where in a recording somebody speaks. Whisper invents words for silence and noise, so it is shown neither."""

import numpy as np

from sayso.inference.recordings import RATE, Samples

PASSAGE_SECONDS = 30  # all that Whisper takes at once
SHORTEST_WORD_MS = 100
# The odds of speech. A word reaches 0.95, but the onset of a hum can pass the usual 0.5.
STARTS_ABOVE, ENDS_BELOW = 0.8, 0.35


def passages(samples: Samples) -> list[Samples]:
    """The speech without its long pauses, by Silero's detector, in pieces that Whisper can take."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(
        threshold=STARTS_ABOVE,
        neg_threshold=ENDS_BELOW,
        min_speech_duration_ms=SHORTEST_WORD_MS,
        max_speech_duration_s=PASSAGE_SECONDS,
    )
    pieces: list[Samples] = []
    for stretch in get_speech_timestamps(samples, options, RATE) if len(samples) else ():
        speech = samples[stretch["start"] : stretch["end"]]
        if pieces and len(pieces[-1]) + len(speech) <= PASSAGE_SECONDS * RATE:
            speech = np.concatenate([pieces.pop(), speech])
        pieces.append(speech)
    return pieces
