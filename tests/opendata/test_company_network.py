"""What stands between GEDA and a service in practice."""

import pytest
import truststore
from fastapi import FastAPI

from geda.install import certificate
from geda.server.running import serving
from geda.settings import Settings
from geda.sources.web import Service, Unavailable


def test_a_certificate_that_the_system_trusts_is_trusted(home, monkeypatch):
    app, proxy = FastAPI(), certificate.ensure(home)
    app.get("/rates")(lambda: [1])
    systems_own = truststore.SSLContext

    def with_the_proxy(protocol):
        context = systems_own(protocol)
        context.load_verify_locations(proxy.cert)
        return context

    monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1")
    with serving(app, proxy) as url:
        service = Service("The ECB", url, Settings())
        with pytest.raises(Unavailable):
            service.get(f"{url}/rates")
        monkeypatch.setattr(truststore, "SSLContext", with_the_proxy)
        assert service.get(f"{url}/rates") == b"[1]"
