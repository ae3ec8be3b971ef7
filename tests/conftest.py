import pytest

from harness import Cli
from pictures import write_class_folders


@pytest.fixture
def cli(tmp_path):
    cli = Cli(tmp_path)
    yield cli
    cli.close()


@pytest.fixture
def pack(cli):
    """Packs a folder into a new dataset, and gives its URI."""
    return lambda source: cli.json("data", "pack", source, f"{source}-packed")["uri"]


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    return write_class_folders(tmp_path_factory.mktemp("pictures") / "source", 50)


@pytest.fixture(scope="session")
def dataset(source, tmp_path_factory):
    """The URI of `source`, packed. Tests must not change it."""
    cli = Cli(tmp_path_factory.mktemp("packing"))
    return cli.json("data", "pack", source, "packed")["uri"]
