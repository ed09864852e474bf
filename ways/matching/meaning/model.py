"""The embedding model's files: where they are, and fetching them. Only `fetch` uses the network."""

import hashlib
import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ways.base import files, places
from ways.base.errors import WaysError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
SHA256 = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
NO_RUNTIME = "onnxruntime is not installed, so prompts are matched by words"
NO_RUNTIME_FIX = "reinstall ways with Python 3.13, which has it on every Mac and on Linux with glibc"
_NOT_FETCHED = "the model's download failed; run `ways install` when online"
_NETWORK_NAMES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


@dataclass(frozen=True)
class ModelFiles:
    network: Path
    tokenizer: Path
    stamp: object  # changes when either file does
    fix: str  # what to do if they turn out to be unusable


Located = ModelFiles | str | None


def look(model_folder: Path | None) -> Located:
    """The model's files, or what is wrong, or None if there is simply no model to run."""
    if not can_run():
        return None
    try:
        return locate(model_folder) or (_NOT_FETCHED if _failure_mark().exists() else None)
    except (WaysError, OSError) as error:
        return str(error)


def can_run() -> bool:
    """False where onnxruntime has no wheel, and ways was installed without it."""
    return find_spec("onnxruntime") is not None


def default_folder() -> Path:
    return places.cache() / "model"


def _failure_mark() -> Path:
    """The plugin fetches in the background, where nobody reads the error."""
    return places.cache() / "model.failed"


def locate(model_folder: Path | None) -> ModelFiles | None:
    """None if no model was fetched. A configured folder that holds none is an error."""
    folder = model_folder or default_folder()
    fix = "run `ways install` to fetch it again"
    if model_folder:
        config = places.pretty(places.personal_config())
        fix = f"put {' and '.join(SHA256)} of {REPOSITORY} there, or remove `model` from {config}"
    tokenizer = folder / "tokenizer.json"
    for network in (folder / name for name in _NETWORK_NAMES):
        if os.path.isfile(network) and os.path.isfile(tokenizer):
            stamp = tuple((found.st_size, found.st_mtime_ns) for found in map(os.stat, (network, tokenizer)))
            return ModelFiles(network, tokenizer, stamp, fix)
    if model_folder:
        raise WaysError(f"{places.pretty(folder)} holds no model, so prompts are matched by words; {fix}")
    return None


def status(model_folder: Path | None) -> tuple[bool, str]:
    """Whether the model works, and one line that says so."""
    from ways.matching.meaning.encoder import Encoder

    if not can_run():
        return False, f"{NO_RUNTIME}; {NO_RUNTIME_FIX}"
    try:
        found = locate(model_folder)
        if not found:
            return False, "not fetched, so prompts are matched by words; run `ways install` when online"
        Encoder(found)
    except WaysError as error:
        return False, str(error)
    return True, f"{REPOSITORY} in {places.pretty(model_folder or default_folder())}"


def fetch() -> Path:
    """Download whatever is missing or damaged, and return the model's folder."""
    folder = default_folder()
    for name in SHA256:
        if _intact(folder, name):
            continue
        _download(folder, name)
        if not _intact(folder, name):
            (folder / name).unlink(missing_ok=True)
            raise WaysError(f"{name} of {REPOSITORY} arrived damaged; run `ways install` again")
    return folder


def _intact(folder: Path, name: str) -> bool:
    try:
        with open(folder / name, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == SHA256[name]
    except OSError:
        return False


def _download(folder: Path, name: str) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # One request that is not retried, so that being offline is known at once.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, name, revision=REVISION), token=False)
        (folder / name).unlink(missing_ok=True)
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False)
    except Exception as error:  # the hub client raises its HTTP library's errors, which vary by version
        with suppress(OSError):
            files.write(_failure_mark(), "")
        reason = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        raise WaysError(
            f"could not fetch {REPOSITORY} ({reason}); "
            "prompts are matched by words until `ways install` is run again online"
        ) from None
