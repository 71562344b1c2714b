"""From a trained network to the files that ship."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from sayso.inference.tagger import CONFIG_FILE, MODEL_FILE, TOKENIZER_FILE
from sayso.understanding.decoding import LABELS, Calibration
from sayso.understanding.words import HINTS
from training.network import ENCODER, Network, load_tokenizer


def export_model(network: Network, folder: Path) -> None:
    """As int8 ONNX with its tokenizer, not yet calibrated."""
    network.eval().encoder.set_attn_implementation("eager")
    sample = (
        torch.ones(1, 9, dtype=torch.long),
        torch.zeros(1, 9, len(HINTS)),
        torch.zeros(1, dtype=torch.long),
    )
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch, "fp32.onnx")
        torch.onnx.export(
            network,
            sample,
            full,
            input_names=["pieces", "hints", "context"],
            output_names=["scores"],
            dynamic_axes={name: {1: "length"} for name in ("pieces", "hints", "scores")},
            opset_version=17,
            dynamo=False,
        )
        quantize_dynamic(
            full, folder / MODEL_FILE, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
    load_tokenizer().save(str(folder / TOKENIZER_FILE), pretty=False)
    write_config(folder, Calibration())


def write_config(folder: Path, calibration: Calibration) -> None:
    config = {"encoder": ENCODER, "calibration": asdict(calibration), "labels": LABELS}
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
