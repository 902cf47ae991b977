import pytest

from harness import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("markers", "threads: several threads share something; for make race")
