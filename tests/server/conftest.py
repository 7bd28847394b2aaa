import json
from contextlib import closing

import keyring
import pytest
from keyring.backend import KeyringBackend
from starlette.testclient import TestClient

from geda.server.app import create_app
from geda.server.backend import Backend
from geda.settings import Settings

ORDERS = "Region,Units,Revenue\nNorth,2,10\nSouth,4,30\nNorth,5,20\n"


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.keys = {}

    def get_password(self, service, account):
        return self.keys.get((service, account))

    def set_password(self, service, account, key):
        self.keys[service, account] = key

    def delete_password(self, service, account):
        del self.keys[service, account]


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    """In place of the system's keyring."""
    memory = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", memory)
    return memory.keys


@pytest.fixture
def orders(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text(ORDERS, encoding="utf-8")
    return path


@pytest.fixture
def backend(orders):
    with closing(Backend(Settings(), [orders])) as backend:
        yield backend


@pytest.fixture
def client(backend):
    headers = {"Authorization": f"Bearer {backend.token}"}
    with TestClient(create_app(backend), base_url="http://localhost", headers=headers) as client:
        yield client


@pytest.fixture
def shown(client):
    """Ask as the pane does, and give the answer that it would show."""

    def ask(prompt):
        return json.loads(client.post("/api/pane/ask", json={"prompt": prompt}).text.splitlines()[-1])[
            "shown"
        ]

    return ask
