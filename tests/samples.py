"""Looking at datasets, and making sources of them."""

import io
import tarfile

import numpy as np

import tuppence
from pictures import noisy_picture


def jpeg(seed, size=(12, 10)):
    file = io.BytesIO()
    noisy_picture(*size, seed).save(file, "JPEG")
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def by_key(uri):
    """Each sample's picture, and the name of its class."""
    dataset = tuppence.Dataset(uri)
    return {
        sample["key"]: (sample["image"], dataset.classes[sample["label"]]) for sample in dataset
    }


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_tar(path, files, mode="w"):
    with tarfile.open(path, mode) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def reasons(result):
    return {entry["path"]: entry["reason"] for entry in result["skipped"]}
