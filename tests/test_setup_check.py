import socket
import sys

import pytest

from react_course import setup_check
from react_course.cli import main
from react_course.testing import closed_url


def doctor(capsys, *options):
    code = main(["doctor", *options])
    return code, capsys.readouterr().out


def test_a_fresh_machine_is_ready_and_no_connection_is_made(capsys, monkeypatch):
    connections = []
    monkeypatch.setattr(socket.socket, "connect", lambda self, address: connections.append(address))
    code, text = doctor(capsys)
    assert (code, connections) == (0, [])
    assert "NOTE    Local model:" in text
    assert "were not tried" in text


def test_a_machine_without_llama_cpp_is_ready_unless_it_chooses_the_local_model(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    code, text = doctor(capsys)
    assert code == 0 and "xllamacpp" in text
    monkeypatch.setenv("REACT_MODEL", "local")
    assert doctor(capsys)[0] == 1


def test_an_old_model_file_is_pointed_out(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("REACT_CACHE", str(tmp_path))
    assert "Old files" not in doctor(capsys)[1]
    (tmp_path / "SmolLM2-1.7B-Instruct-Q8_0.gguf").touch()
    assert "NOTE    Old files" in doctor(capsys)[1]


@pytest.mark.parametrize("name", ["local", "local:Q8_0"])
def test_choosing_the_local_model_does_not_download_it(capsys, monkeypatch, name):
    pytest.importorskip("xllamacpp")
    monkeypatch.setenv("REACT_MODEL", name)
    code, text = doctor(capsys)
    assert code == 0
    assert "will be downloaded when it is first used" in text


def test_a_missing_package_is_named(capsys, monkeypatch):
    monkeypatch.setattr(setup_check, "PACKAGES", ("requests", "absent_package"))
    code, text = doctor(capsys)
    assert code == 1
    assert "PROBLEM Packages: absent_package not found" in text


@pytest.mark.parametrize("content", [b"", b"not json\n", b"{}\n"])
def test_damaged_recordings_are_a_problem(content, capsys, monkeypatch, tmp_path):
    (tmp_path / "lesson.jsonl").write_bytes(content)
    monkeypatch.setattr(setup_check, "RECORDINGS", tmp_path)
    code, text = doctor(capsys)
    assert code == 1
    assert "PROBLEM Recordings" in text


def test_progress_that_cannot_be_saved_is_a_problem(capsys, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REACT_PROGRESS", str(tmp_path / "file" / "progress.json"))
    code, text = doctor(capsys)
    assert code == 1
    assert "PROBLEM Progress" in text


def test_a_missing_model_file_is_a_problem(capsys, monkeypatch):
    monkeypatch.setenv("REACT_MODEL", "local:absent.gguf")
    code, text = doctor(capsys)
    assert code == 1
    assert "PROBLEM Chosen model: There is no model file at absent.gguf" in text


def test_lessons_can_do_without_the_services_but_not_the_chosen_model(capsys, monkeypatch):
    monkeypatch.setenv("WIKIPEDIA_URL", closed_url())
    code, text = doctor(capsys, "--network")
    assert code == 0
    assert "NOTE    Open-Meteo: the address set for it answers with sample weather" in text
    assert "NOTE    Wikipedia: Wikipedia could not be reached" in text

    monkeypatch.setenv("REACT_MODEL", f"local:{closed_url()}")
    code, text = doctor(capsys, "--network")
    assert code == 1
    assert "PROBLEM Model's reply" in text
