import os
from pathlib import Path

import pytest


@pytest.fixture
def shared():
    return Path(os.environ["GRAPHKILN_DATA"])
