"""Model files, from the user's Hugging Face cache or else from the network."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.domain.errors import Unavailable

PROBE_SECONDS = 30


def find_cached_file(repository: str, filename: str) -> Path | None:
    """The file's place in the cache, if it is there. Never uses the network."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, filename)
    return Path(found) if isinstance(found, str) else None


def fetch(repository: str, filename: str) -> Path:
    """The file's place in the cache, after downloading it with a progress bar if need be."""
    if path := find_cached_file(repository, filename):
        return path

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        with _hide_hub_warnings():
            # Asked once first: with no network, the download itself retries for half a minute.
            get_hf_file_metadata(hf_hub_url(repository, filename), timeout=PROBE_SECONDS)
            return Path(hf_hub_download(repository, filename))
    except Exception as error:  # the hub's, its HTTP client's and the disk's errors share no base
        raise Unavailable(
            f"Could not download the model {repository} ({_reason(error)}). "
            "Check the connection to huggingface.co, or set HF_ENDPOINT to a mirror, and try again."
        ) from error


@contextmanager
def _hide_hub_warnings() -> Iterator[None]:
    """The hub logs each retry and advice about tokens; the progress bar is all that a user needs."""
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def _reason(error: BaseException) -> str:
    """The first line of the root cause: the hub wraps it in a paragraph of general advice."""
    while error.__cause__ is not None:
        error = error.__cause__
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
