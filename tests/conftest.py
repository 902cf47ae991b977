import signal
import sys
import sysconfig

import pytest

from harness import PRODUCERS, ROOT, SANITIZED, Folder
from serving import Server

if sys.prefix == sys.base_prefix:  # An environment, as of `make compat`, has its own numpy.
    sys.path.insert(0, sysconfig.get_path("platlib", "venv", {"platbase": PRODUCERS}))


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def pytest_collection_modifyitems(items):
    """Under a sanitizer everything is slower, and one seed in four must do."""
    seeds = [
        getattr(getattr(item, "callspec", None), "params", {}).get("seed", 1) for item in items
    ]
    items[:] = [item for item, seed in zip(items, seeds) if not SANITIZED or seed % 4 == 1]


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "threads: several threads share something; for make race")


@pytest.fixture
def ports(folder):
    """A folder with the demo's store."""
    folder.run("build", ROOT / "testdata/demo/mapping.yaml", "-o", "store.gk")
    return folder


@pytest.fixture
def server(ports):
    with Server(ports) as running:
        yield running


@pytest.fixture
def certificate(folder):
    """The flags for one that is made on the spot."""
    folder.shell(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        " -addext subjectAltName=DNS:localhost,DNS:ferries.example -keyout key.pem -out cert.pem"
    )
    return ["--tls-cert=cert.pem", "--tls-key=key.pem"]
