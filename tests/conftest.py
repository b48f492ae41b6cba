import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program():
    return Path(os.environ.get("SFUMATO", Path(__file__).parents[1] / "build/bin/sfumato")).absolute()
