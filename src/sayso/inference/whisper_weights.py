"""OpenAI's Whisper weights, converted once for CTranslate2. Its own converter would need PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from filelock import FileLock
from numpy.typing import NDArray

from sayso.inference import downloads

TOKENIZER = "tokenizer.json"


def folder_of(repository: str) -> Path:
    """It exists only when it is whole."""
    cache = platformdirs.user_cache_path("sayso", appauthor=False)
    return cache / "speech" / f"{repository.replace('/', '--')}-int8"


def ensure_converted(repository: str) -> Path:
    """The model's folder, after downloading and converting if need be. Raises `Unavailable` or `OSError`."""
    folder = folder_of(repository)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():  # another process may have made it meanwhile
            draft = Path(f"{folder}.partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            _convert(repository, draft)
            draft.rename(folder)
    return folder


def _convert(repository: str, folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    config, generation, tokenizer = (
        json.loads(downloads.fetch(repository, name).read_bytes())
        for name in ("config.json", "generation_config.json", TOKENIZER)
    )
    weights = _Weights(load_file(downloads.fetch(repository, "model.safetensors")))
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights.fill_encoder(spec.encoder)
    weights.fill_decoder(spec.decoder)

    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    shutil.copyfile(downloads.fetch(repository, TOKENIZER), folder / TOKENIZER)


class _Weights:
    """Arrays under the names that Transformers gives them, put where CTranslate2's specification wants them."""

    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._arrays = {name.removeprefix("model."): array for name, array in arrays.items()}

    def fill_encoder(self, encoder: Any) -> None:
        self._affine(encoder.conv1, "encoder.conv1")
        self._affine(encoder.conv2, "encoder.conv2")
        self._stack(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        decoder.embeddings.weight = decoder.projection.weight = self._arrays["decoder.embed_tokens.weight"]
        self._stack(decoder, "decoder")
        for number, layer in enumerate(decoder.layer):
            self._attention(layer.attention, f"decoder.layers.{number}.encoder_attn", fused=("q", "kv"))

    def _stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self._arrays[f"{name}.embed_positions.weight"]
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{number}"
            self._attention(layer.self_attention, f"{prefix}.self_attn", fused=("qkv",))
            self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self._affine(layer.ffn.linear_0, f"{prefix}.fc1")
            self._affine(layer.ffn.linear_1, f"{prefix}.fc2")

    def _attention(self, attention: Any, name: str, fused: tuple[str, ...]) -> None:
        """`fused` says which of the query's, key's and value's projections share a matrix."""
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        *inputs, output = attention.linear
        for linear, letters in zip(inputs, fused, strict=True):
            self._affine(linear, *(f"{name}.{letter}_proj" for letter in letters))
        self._affine(output, f"{name}.out_proj")

    def _affine(self, layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([self._arrays[f"{name}.weight"] for name in names])
        none = np.zeros(len(layer.weight) // len(names), layer.weight.dtype)  # keys have no bias
        layer.bias = np.concatenate([self._arrays.get(f"{name}.bias", none) for name in names])

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
