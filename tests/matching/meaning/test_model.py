import http.server
import os
import subprocess
import sys
import threading

import pytest

from ways.base.errors import WaysError
from ways.matching.meaning import model

SPEED = "description: making slow code fast\nvocabulary: performance profile latency optimize slow benchmark"
SITUATION = "the invoice screen takes ages to appear"


def install(box, model_folder):
    target = box.home / ".cache/ways/model"
    target.parent.mkdir(parents=True)
    target.symlink_to(model_folder)


@pytest.mark.parametrize("env", [{}, {"WAYS_NO_DAEMON": "1"}], ids=["daemon", "no daemon"])
def test_a_hook_finds_the_fetched_model(box, model_folder, env):
    install(box, model_folder)
    box.way("speed", SPEED)
    assert [fire["id"] for fire in box.json("match", SITUATION, env=env)["fires"]] == ["speed"]
    assert box.prompt(SITUATION, env=env).ids == ["speed"]


def test_with_no_model_words_match_and_nothing_is_said(box):
    box.way("speed", SPEED)
    answer = box.prompt("optimize this slow loop")
    assert (answer.ids, answer.notice) == (["speed"], "")
    works, message = model.status(None)
    assert not works and "ways install" in message


def test_a_damaged_model_is_reported_with_the_fix(box):
    for name in model.SHA256:
        box.write(box.home / ".cache/ways/model" / name, "damaged")
    box.way("speed", SPEED)
    answer = box.prompt("optimize this slow loop")
    assert answer.ids == ["speed"] and "ways install" in answer.notice


def test_a_configured_folder_with_no_model_is_reported(tmp_path):
    works, message = model.status(tmp_path)
    assert not works and "holds no model" in message and "config.yaml" in message


def test_matching_does_not_import_the_hub_client(model_folder):
    code = (
        "import sys, pathlib, ways.matching.meaning.index, ways.matching.meaning.model as model\n"
        "print(model.status(pathlib.Path(sys.argv[1]))[0], 'huggingface_hub' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, model_folder], text=True) == "True False\n"


def test_an_intact_model_is_not_fetched_again(box, model_folder, monkeypatch):
    install(box, model_folder)
    monkeypatch.setattr(model, "_download", lambda *_: pytest.fail("downloaded"))
    assert model.fetch().resolve() == model_folder.resolve()


def test_a_download_with_the_wrong_digest_is_not_kept(box, monkeypatch):
    monkeypatch.setattr(model, "_download", lambda folder, name: box.write(folder / name, "other"))
    with pytest.raises(WaysError, match="arrived damaged"):
        model.fetch()
    assert not any(model.default_folder().iterdir())


def test_a_hub_that_is_down_is_asked_once(box):
    asked = []

    class Down(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(503)

    with http.server.HTTPServer(("127.0.0.1", 0), Down) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = box.env | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        code = "from ways.matching.meaning.model import fetch; fetch()"
        done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
        server.shutdown()
    assert "WaysError: could not fetch" in done.stderr
    assert len(asked) == 1 and model.REVISION in asked[0]
    box.way("speed", SPEED)
    assert "download failed; run `ways install`" in box.prompt("optimize this slow loop").notice
