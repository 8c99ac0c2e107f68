from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from neurowordle.web import serving
from sample_runs import real_run, text_of  # noqa: F401


class Client:
    """It sends paths and headers just as they are given."""

    def __init__(self, address):
        self.address = urlsplit(address)

    def send(self, path, method="GET", headers=None):
        connection = HTTPConnection(self.address.netloc, timeout=60)
        try:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response
        finally:
            connection.close()

    def html(self, part, **query):
        response = self.send(f"/parts/{part}?{urlencode(query, doseq=True)}")
        assert response.status == 200
        return response.text

    def text(self, part, **query):
        return text_of(self.html(part, **query))


@pytest.fixture(scope="module", autouse=True)
def _extra():
    for name in ("orjson", "starlette", "uvicorn"):
        pytest.importorskip(name, reason="needs the `web` extra")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The folder `runs`, and a client of the app that shows it."""
    (folder := tmp_path_factory.mktemp("served") / "runs").mkdir()
    with pytest.MonkeyPatch.context() as patch, serving([folder], 0) as address:
        patch.setattr("neurowordle.web.catalogue.SECONDS_BETWEEN_SCANS", 0)
        patch.setattr("neurowordle.web.catalogue.REST_AFTER_SCAN", 0)
        yield folder, Client(address)


@pytest.fixture
def root(served):
    return served[0]


@pytest.fixture
def app(served):
    return served[1]
