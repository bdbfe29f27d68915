"""Fetch the local model once, as a GGUF file, the format that llama.cpp reads."""

import shutil
import sys
from pathlib import Path

from filelock import FileLock

from react_course.agent.errors import RunStopped
from react_course.folders import cache_folder

MODEL_NAME = "SmolLM3-3B"
READY_REPOSITORY, READY_FILE = "ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf"
PUBLISHER, REVISION = "HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79"
PUBLISHED_FILES = (
    "chat_template.jinja",
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
QUANTISATIONS = ("Q4_0", "Q8_0")  # what the publisher's weights can be converted to: 4 or 8 bits a weight
SIZES = "a 1.9 GB download"
INSTALL = 'In the course\'s folder, run `python start.py install` or `pip install ".[local]"`.'
REFUSALS = (401, 403, 404, 410, 451)  # the hub answers, and will not give the file
OLD_FILES = ("SmolLM2-1.7B-Instruct-Q8_0.gguf", "SmolLM2-1.7B-Instruct-Q8_0.download")


def weights_path(quantisation: str = "") -> Path:
    """Where the model is kept. The file exists only once it is complete."""
    converted = cache_folder() / f"{MODEL_NAME}-{quantisation or QUANTISATIONS[0]}.gguf"
    ready = cache_folder() / READY_FILE
    return ready if ready.exists() and not quantisation else converted


def ensure_weights(quantisation: str = "") -> Path:
    """Return the model file, fetching it first if need be. Safe to interrupt and to run twice at once."""
    if weights_path(quantisation).exists():
        return weights_path(quantisation)

    with FileLock(cache_folder() / f"{MODEL_NAME}.lock"):
        if not weights_path(quantisation).exists():
            download = cache_folder() / f"{MODEL_NAME}.download"
            try:
                if quantisation or not fetch_ready_made(download):
                    fetch_and_convert(download, quantisation or QUANTISATIONS[0])
            except ImportError as error:
                raise RunStopped(f"The local model needs the package {error.name}. {INSTALL}") from None
            except Exception as error:
                cause = getattr(error, "strerror", None) or type(error).__name__
                raise RunStopped(
                    f"The local model could not be downloaded from huggingface.co ({cause}). "
                    "Check the network and the disk, and try again. "
                    "The models `recorded` and `practice` need no download."
                ) from None
            shutil.rmtree(download)
            if notice := old_files_notice():
                print(notice, file=sys.stderr)
    return weights_path(quantisation)


def fetch_ready_made(download: Path) -> bool:
    """Whether the hub gave the file. A broken connection raises: a larger download would fare no better."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError

    print(f"Fetching {MODEL_NAME}, once: {SIZES}.", file=sys.stderr)
    try:
        hf_hub_download(READY_REPOSITORY, READY_FILE, local_dir=download)
    except Exception as error:
        refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if not isinstance(refusal, HfHubHTTPError) or refusal.response.status_code not in REFUSALS:
            raise
        print(f"The hub will not give {READY_REPOSITORY}/{READY_FILE}.", file=sys.stderr)
        return False
    (download / READY_FILE).replace(cache_folder() / READY_FILE)
    return True


def fetch_and_convert(download: Path, quantisation: str) -> None:
    from huggingface_hub import hf_hub_download

    from react_course.models.convert import convert

    print(f"Fetching {PUBLISHER}, once: a 6.2 GB download, converted to {quantisation}.", file=sys.stderr)
    for name in PUBLISHED_FILES:
        hf_hub_download(PUBLISHER, name, revision=REVISION, local_dir=download)
    convert(download, download / "converted.gguf", quantisation)
    (download / "converted.gguf").replace(weights_path(quantisation))


def old_files_notice() -> str:
    """Which of the files that an earlier version downloaded are still taking up room, if any."""
    old = [str(path) for name in OLD_FILES if (path := cache_folder() / name).exists()]
    return f"The course no longer uses its earlier model. You can delete {' and '.join(old)}." if old else ""
