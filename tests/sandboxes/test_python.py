"""Python in a real local kernel, and on a real gateway over TLS."""

import ssl
from contextlib import closing

import httpx
import pandas as pd
import psutil
import pytest

from geda.errors import GedaError
from geda.install import certificate
from geda.models import sent
from geda.plans.sandboxes.choose import python_sandbox
from geda.plans.sandboxes.python import NotApproved
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.progress import SILENT, Progress
from geda.settings import Settings
from scripts import servers
from tests import needs

TOKEN = "gateway-test-token"
APPROVING = Progress(approve=lambda code: True)
FRAMES = {
    "trips": pd.DataFrame(
        {
            "city": ["Köln", "O'slo\n\"", "Köln"],
            "km": [0.1, 1 / 3, None],
            "day": pd.to_datetime(["2024-03-01", "2024-03-05", None]),
        }
    )
}


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    if not servers.program("gateway", "python"):
        needs.lacking("Jupyter Enterprise Gateway is not installed")
    issued = certificate.ensure(tmp_path_factory.mktemp("certificate"))
    with servers.gateway(TOKEN, (issued.cert, issued.key)) as url:
        yield {"code": "python", "gateway_url": url, "gateway_token": TOKEN, "gateway_ca": issued.cert}


def kernels_on(gateway):
    trust = ssl.create_default_context(cafile=gateway["gateway_ca"])
    with httpx.Client(headers={"Authorization": f"token {TOKEN}"}, verify=trust, trust_env=False) as client:
        return client.get(f"{gateway['gateway_url']}/api/kernels").json()


def local_kernels():
    return [child for child in psutil.Process().children() if "ipykernel_launcher" in child.cmdline()]


def exercise(sandbox, progress):
    def run(code, frames=FRAMES):
        return sandbox.run(f"globals().update(tables)\n{code}", frames, progress)

    pd.testing.assert_frame_equal(run("result = trips"), FRAMES["trips"], check_dtype=False, check_exact=True)
    with pytest.raises(CodeFailed, match="KeyError: 'miles'"):
        run("trips['km'] = 0\ntrips['miles']")
    assert run("result = trips.groupby('city').km.sum()").to_numpy().tolist()[0] == ["Köln", 0.1]
    with pytest.raises(CodeFailed, match="'result' is not defined"):
        run("print(len(trips))")
    large = {"large": pd.DataFrame({"n": range(200_000)})}  # more than one message
    assert run("result = large.n.sum()", large).iloc[0, 0] == sum(range(200_000))
    with pytest.raises(CodeFailed, match="time limit"):
        run("while True: pass")
    assert run("result = trips.day.max()").iloc[0, 0] == pd.Timestamp("2024-03-05")


def test_a_local_kernel(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    settings = Settings(code="python", code_seconds=3, code_memory_mb=200)
    with closing(python_sandbox(settings, APPROVING)) as sandbox:
        exercise(sandbox, APPROVING)
        assert not sandbox.run("import os; result = 'OPENAI_API_KEY' in os.environ", FRAMES, APPROVING).iloc[
            0, 0
        ]
        with pytest.raises(CodeFailed, match="memory limit"):
            sandbox.run("held = b'x' * 500_000_000\nwhile True: pass", FRAMES, APPROVING)
    assert not local_kernels()


def test_local_code_runs_only_once_it_is_approved(tmp_path):
    shown = []
    declining = Progress(approve=shown.append)
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    with closing(python_sandbox(Settings(code="python"), declining)) as sandbox:
        with pytest.raises(NotApproved):
            sandbox.run(code, FRAMES, declining)
        with pytest.raises(CodeFailed, match="invisible"):
            sandbox.run(f"# harmless\r{code}", FRAMES, declining)
    assert shown == [code]
    assert not (tmp_path / "ran").exists()


def test_python_is_off_by_default_and_where_nobody_can_approve():
    assert python_sandbox(Settings(), APPROVING) is None
    assert python_sandbox(Settings(code="python"), SILENT) is None


def test_a_gateway_kernel(gateway):
    with closing(python_sandbox(Settings(**gateway, code_seconds=3), SILENT)) as sandbox:
        exercise(sandbox, SILENT)
        assert len(kernels_on(gateway)) == 1
    assert kernels_on(gateway) == []
    assert sent.recent()[0].messages[0].text == "All 3 rows of trips, with the columns city, km, day"


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"gateway_token": "wrong"}, "GEDA_GATEWAY_TOKEN"),
        ({"gateway_ca": None}, "not trusted; set GEDA_GATEWAY_CA"),
        ({"gateway_ca": "missing.pem"}, "GEDA_GATEWAY_CA cannot be read"),
        ({"gateway_kernel": "cobol"}, "GEDA_GATEWAY_KERNEL"),
    ],
)
def test_a_gateway_that_is_set_up_wrong(gateway, change, fix):
    with pytest.raises(GedaError, match=fix):
        python_sandbox(Settings(**gateway | change), SILENT).run("result = 1", FRAMES, SILENT)
    assert kernels_on(gateway) == []


def test_tables_leave_the_machine_only_over_tls(gateway, monkeypatch):
    monkeypatch.setattr("geda.models.addresses.is_local", lambda url: False)
    plain = gateway | {"gateway_url": gateway["gateway_url"].replace("https", "http")}
    with pytest.raises(GedaError, match="only over TLS"):
        python_sandbox(Settings(**plain), SILENT).run("result = 1", FRAMES, SILENT)
