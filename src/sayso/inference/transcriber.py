"""Speech to text on the device: Whisper on CTranslate2."""

from __future__ import annotations

import asyncio
import os
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sayso.domain.errors import Unavailable
from sayso.inference import whisper_weights
from sayso.inference.recordings import Samples
from sayso.inference.spectrogram import log_mel

MOST_THREADS = 4
PROMPT_TOKENS = 120
ENGLISH = "<|en|>"
# A word or two fit many languages, and the on-device planner knows only English.
SURELY_ANOTHER_LANGUAGE = 0.7
NO_SPEECH = 0.6
# Mean log probabilities of a token. Indistinct speech scores about -1, and words invented for a tune about -3.
DOUBTFUL, INVENTED = -1.0, -2.0
LOOPING = 2.4  # how well text compresses when the decoder is stuck on a phrase


class Transcriber:
    """Loads on first use. It works on a thread of its own, so that waiting notes hold up no other request."""

    def __init__(self, size: str) -> None:
        self.name = f"openai/whisper-{size}"
        self._worker = ThreadPoolExecutor(1, "transcriber")
        self._model: _Whisper | None = None

    def is_downloaded(self) -> bool:
        return whisper_weights.folder_of(self.name).exists()

    async def transcribe(self, passages: Sequence[Samples], names: Sequence[str]) -> str:
        """`names` are spelled as given when they are heard. Raises `Unavailable`; a later call tries again."""
        loop = asyncio.get_running_loop()
        # One passage at a time, so that a short note gets its turn during a long one.
        texts = [await loop.run_in_executor(self._worker, self._text, passage, names) for passage in passages]
        return " ".join(filter(None, texts))

    def _text(self, passage: Samples, names: Sequence[str]) -> str:
        self._model = self._model or self._open()
        return self._model.text(passage, names)

    def _open(self) -> _Whisper:
        try:
            return _Whisper(self.name)
        except Unavailable:
            raise
        except Exception as error:  # three libraries raise bare exceptions from native code
            raise Unavailable(
                f"The speech model {self.name} cannot be loaded ({error}). "
                f"Delete {whisper_weights.folder_of(self.name)} if it is there, and try again."
            ) from error


class _Whisper:
    def __init__(self, repository: str) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = whisper_weights.converted(repository)
        self._tokenizer = Tokenizer.from_file(str(folder / whisper_weights.TOKENIZER)).compile()
        threads = min(MOST_THREADS, os.cpu_count() or 1)
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)

    def text(self, passage: Samples, names: Sequence[str]) -> str:
        from ctranslate2 import StorageView

        features = log_mel(passage, self._model.n_mels)[None]
        encoded = self._model.encode(StorageView.from_array(features))
        language, odds = self._model.detect_language(encoded)[0][0]
        prompt = self._prompt(names, language if odds >= SURELY_ANOTHER_LANGUAGE else ENGLISH)
        text = self._decoded(encoded, prompt)
        if len(text.encode()) > LOOPING * len(zlib.compress(text.encode())):
            text = self._decoded(encoded, prompt, no_repeat_ngram_size=4)
        return text if any(map(str.isalnum, text)) else ""

    def _decoded(self, encoded: Any, prompt: list[int], **options: int) -> str:
        (result,) = self._model.generate(
            encoded, [prompt], beam_size=1, return_scores=True, return_no_speech_prob=True, **options
        )
        if result.scores[0] < (DOUBTFUL if result.no_speech_prob > NO_SPEECH else INVENTED):
            return ""
        return str(self._tokenizer.decode(result.sequences_ids[0], skip_special_tokens=True)).strip()

    def _prompt(self, names: Sequence[str], language: str) -> list[int]:
        """The names pose as what was said just before."""
        before = self._ids(f"<|startofprev|> {', '.join(names)}.")[:PROMPT_TOKENS] if names else []
        return before + self._ids(f"<|startoftranscript|>{language}<|transcribe|><|notimestamps|>")

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
