import pytest

from titlesmith.readers.manuscripts import read_manuscript


@pytest.fixture
def save(tmp_path):
    """Write a file under the test's folder, and give its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda name, content: read_manuscript(save(name, content))
