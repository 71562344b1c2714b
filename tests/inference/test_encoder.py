import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sayso.domain.errors import Unavailable
from sayso.inference import downloads
from sayso.inference.encoder import DIMENSIONS, Encoder


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


def test_similar_meanings_are_close(encoder):
    query, near, far = encoder.embed(["my mother's favourite flowers", "Mum likes roses", "the tax is due"])
    assert np.linalg.norm(query) == pytest.approx(1)
    assert query @ near > query @ far + 0.3


def test_a_vector_does_not_depend_on_batch_mates_or_threads(encoder):
    alone = encoder.embed(["short"])[0]
    assert np.array_equal(encoder.embed(["a much longer text than the other one", "short"])[1], alone)
    fresh = Encoder()
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(found[0], alone) for found in pool.map(fresh.embed, [["short"]] * 8))


def test_only_the_first_256_pieces_count(encoder):
    def differ(padding):
        return not np.array_equal(*encoder.embed(["word " * padding + end for end in ("cat", "dog")]))

    assert differ(250)
    assert not differ(260)


def test_odd_texts_get_vectors(encoder):
    assert encoder.embed([]).shape == (0, DIMENSIONS)
    assert np.isfinite(encoder.embed(["", "\x00", "\ud83d", "🎉" * 500])).all()


def test_cached_files_need_no_network(encoder, monkeypatch):
    encoder.load()
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: pytest.fail("went online"))
    assert Encoder().is_downloaded()
    Encoder().load()


def test_damaged_files_are_named(tmp_path, monkeypatch):
    damaged = tmp_path / "snapshots" / "0" / "file"
    damaged.parent.mkdir(parents=True)
    damaged.write_text("not a model")
    monkeypatch.setattr(downloads, "fetch", lambda *_: damaged)
    with pytest.raises(Unavailable, match="cannot be read") as caught:
        Encoder().load()
    assert f"Delete {tmp_path} " in str(caught.value)


def test_a_failed_download_says_why_in_one_line(tmp_path):
    script = """
from sayso.domain.errors import Unavailable
from sayso.inference.encoder import Encoder
assert not Encoder().is_downloaded()
try:
    Encoder().load()
except Unavailable as error:
    print(error)
"""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {key: value for key, value in os.environ.items() if not key.startswith("HF_")} | {
            "HF_HOME": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "no_proxy": "127.0.0.1",
        }
        result = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    (message,) = result.stdout.splitlines()
    assert "refused" in message
    assert "HF_ENDPOINT" in message
    assert result.stderr == ""
