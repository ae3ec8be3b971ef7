"""All that we use of Ray's key-value store, which is not a public interface."""

import json
from typing import Any

from ray.experimental import internal_kv

# What the server puts to /api/packages/gcs/NAME arrives under this prefix.
PACKAGES = "gcs://"


def packages(prefix: str) -> list[str]:
    keys = internal_kv._internal_kv_list(PACKAGES + prefix)
    return [key.decode().removeprefix(PACKAGES) for key in keys]


def take_package(name: str) -> bytes | None:
    content: bytes | None = internal_kv._internal_kv_get(PACKAGES + name)
    internal_kv._internal_kv_del(PACKAGES + name)
    return content


def drop_packages(prefix: str) -> None:
    internal_kv._internal_kv_del(PACKAGES + prefix, del_by_prefix=True)


def job_record(job: str) -> dict[str, Any] | None:
    stored = internal_kv._internal_kv_get(_key_of(job), namespace="job")
    return json.loads(stored) if stored else None


def set_metadata(job: str, name: str, value: str) -> None:
    """For the job's own driver: Ray changes the record only before and after that runs."""
    if record := job_record(job):
        record["metadata"][name] = value
        internal_kv._internal_kv_put(_key_of(job), json.dumps(record), namespace="job")


def _key_of(job: str) -> str:
    return f"_ray_internal_job_info_{job}"
