"""First use, later uses, and folders that cannot be used."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from titlesmith import Titler, TitlesmithError
from titlesmith.models.folder import BUNDLED

DOWNLOAD = [sys.executable, "-m", "titlesmith", "download", "small"]
OFFLINE = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
from titlesmith import Titler
print(Titler.load("small").suggest("We count the moths that visit street lamps in three towns.")[0].title)
assert not {"torch", "transformers", "huggingface_hub"} & set(sys.modules)
"""


def test_first_use_survives_ctrl_c_and_a_second_process_and_then_needs_no_network(tmp_path):
    env = os.environ | {"TITLESMITH_CACHE": str(tmp_path)}
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores Ctrl-C
    interrupted = subprocess.Popen(DOWNLOAD, env=env, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal)
    while not any(tmp_path.glob("*.partial")):
        assert interrupted.poll() is None
        time.sleep(0.01)
    interrupted.send_signal(signal.SIGINT)
    assert "Traceback" not in interrupted.communicate()[1]
    assert interrupted.returncode != 0

    both = [subprocess.Popen(DOWNLOAD, env=env, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(process.communicate()[1] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert said.count("Preparing google/flan-t5-small") == 1
    assert not any(tmp_path.glob("*.partial"))
    assert "Moth" in subprocess.check_output([sys.executable, "-c", OFFLINE], env=env, text=True)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TITLESMITH_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(BUNDLED / "small", tmp_path / "model")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("titlesmith.json", json.dumps({"format_version": 2}), "from a newer Titlesmith"),
        ("titlesmith.json", "{", "is damaged"),
        ("adapter_model.safetensors", "cut off", "damaged or incomplete"),
        ("adapter_config.json", None, "has no adapter_config.json"),
    ],
)
def test_a_folder_that_cannot_be_used_says_why(folder, name, content, cause):
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(TitlesmithError, match=cause):
        Titler.load(folder)


def test_a_folder_named_as_a_bundled_model_is_not_passed_over_in_silence(tmp_path):
    shutil.copytree(BUNDLED / "small", tmp_path / "small")
    (tmp_path / "small/titlesmith.json").write_text("{")
    bundled = subprocess.run(DOWNLOAD, cwd=tmp_path, capture_output=True, text=True)
    assert bundled.returncode == 0 and "./small" in bundled.stderr
    own = subprocess.run([*DOWNLOAD[:-1], "./small"], cwd=tmp_path, capture_output=True, text=True)
    assert own.returncode == 2 and "damaged" in own.stderr


def test_a_ranker_fitted_on_fewer_features_still_ranks(tmp_path):
    older = shutil.copytree(BUNDLED / "ranker", tmp_path / "ranker")
    shutil.copyfile(Path(__file__).parent / "frozen/nine-feature-title-head.npz", older / "title-head.npz")
    titler, abstract = Titler.load("small", ranker=older), "We count the moths that visit street lamps in three towns."
    best = titler.suggest(abstract, n=1)[0]
    assert "Moth" in best.title and best.score > titler.score("Cheap Flights to Mars", abstract).score


def test_the_bundled_files_are_16_bit_and_small():
    from safetensors.numpy import load_file

    adapters = sorted(BUNDLED.glob("*/adapter_model.safetensors"))
    assert [path.parent.name for path in adapters] == ["base", "large", "ranker", "small"]
    for path in adapters:
        assert sum(file.stat().st_size for file in path.parent.iterdir()) < 25_000_000
        assert {str(array.dtype) for array in load_file(path).values()} == {"float16"}
