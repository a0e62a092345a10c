import socket
import sys
from types import SimpleNamespace

import pytest

from sgsrl.cli.main import main
from support import tiny_model


@pytest.mark.parametrize(("command", "has_page"), [("demo", True), ("serve", False)])
def test_the_commands_listen_on_loopback(command, has_page, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    seen = []

    def run(server, sockets):
        paths = [route.path for route in server.config.app.routes]
        seen.append((sockets[0].getsockname(), "/{question}" in paths))

    monkeypatch.setattr("uvicorn.Server.run", run)
    assert main([command, "--port", str(port)]) == 0
    assert f"http://127.0.0.1:{port}/" in capsys.readouterr().out
    assert seen == [(("127.0.0.1", port), has_page)]


def test_a_flag_sets_the_servers_limit(monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setattr("uvicorn.Server.run", lambda server, _: print(server.config.app.openapi()))
    assert main(["serve", "--port", str(port), "--max_characters", "1234"]) == 0
    assert "may hold 1,234 characters" in capsys.readouterr().out
    assert main(["serve", "--max_characters", "0"]) == 1


def test_mistakes_get_one_message(
    saved_model, int8_export, tiny_encoder, tmp_path, capsys, monkeypatch
):
    def refusal(*arguments):
        assert main(["demo", *map(str, arguments)]) == 1
        return capsys.readouterr().err.splitlines()[-1]

    model, processor = tiny_model(finds_predicates=False)
    model.save_pretrained(tmp_path / "partial", processor=processor)
    space = ["--space", tmp_path / "space"]
    assert "not trained to find predicates" in refusal(tmp_path / "partial")
    assert "bare" in refusal(tiny_encoder)
    assert "bare" in refusal(tiny_encoder, *space)
    assert "not an empty folder" in refusal(int8_export, "--space", tmp_path)
    assert "sgsrl export" in refusal(saved_model, *space)
    assert "user/name" in refusal(*space, "--hub_model_id", "a/b)<c>")
    monkeypatch.setattr("sgsrl.hub.space._find_export", lambda _: (int8_export, "", "en"))
    monkeypatch.setattr("sgsrl.hub.space.model_info", lambda _: SimpleNamespace(private=True))
    assert "is private" in refusal("tester/secret", *space)
    gated = SimpleNamespace(private=False, gated="manual")
    monkeypatch.setattr("sgsrl.hub.space.model_info", lambda _: gated)
    assert "is gated" in refusal("tester/secret", *space)
    assert [path.name for path in tmp_path.iterdir()] == ["partial"]
    assert "1 to 65535" in refusal(saved_model, "--port", 70000)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "in use" in refusal(saved_model, "--port", busy.getsockname()[1])
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "extra 'demo'" in refusal(saved_model)
