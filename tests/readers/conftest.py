import pytest

from titlesmith.readers import read


@pytest.fixture
def read_file(tmp_path):
    """Save text or bytes under a name, and read it."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(path, **options))

    return save_and_read
