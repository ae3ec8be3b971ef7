"""A real MinIO on loopback, and buckets in it."""

import http.client
import os
import secrets
import shutil
import socket
import ssl
import subprocess
import time
from pathlib import Path

import boto3
from botocore.config import Config

# With these in place of the user's variables, AWS clients read no file and ask no metadata service.
NO_AWS = {
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "BOTO_CONFIG": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:1",
}


def hide_aws():
    """Keep this process and its children from the user's account, and from AWS itself."""
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            del os.environ[name]
    os.environ.update(NO_AWS)


def minio_program():
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    installed = Path(os.environ.get("TUPPENCE_CACHE") or caches / "tuppence") / "servers/minio/bin"
    program = shutil.which("minio", path=f"{installed}{os.pathsep}{os.environ['PATH']}")
    assert program, "MinIO is missing. To install it, run: scripts/setup test"
    return program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Minio:
    """A context manager. `certificates` is a folder with public.crt and private.key, for TLS."""

    def __init__(self, folder, certificates=None, region=None):
        self.folder = Path(folder)
        self.port = free_port()
        self.url = f"{'https' if certificates else 'http'}://127.0.0.1:{self.port}"
        self.env = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": "test-access-key",
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16),
        }
        self._certificates = certificates
        self.authority = certificates and str(certificates / "public.crt")
        self._region = region

    def __enter__(self):
        # setpriv has the server killed even if this process is.
        command = ["setpriv", "--pdeathsig", "KILL", minio_program(), "server"]
        command += ["--address", f"127.0.0.1:{self.port}"]
        command += ["--certs-dir", self._certificates or self.folder / "no-certificates"]
        env = {
            "HOME": str(self.folder),
            "PATH": os.environ["PATH"],
            "MINIO_ROOT_USER": self.env["AWS_ACCESS_KEY_ID"],
            "MINIO_ROOT_PASSWORD": self.env["AWS_SECRET_ACCESS_KEY"],
            "MINIO_SITE_REGION": self._region or "",
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
        }
        log = self.folder / "minio.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*command, self.folder / "data"], env=env, stdout=output, stderr=output
            )
        while not self._is_ready():
            assert self.process.poll() is None, log.read_text()
            time.sleep(0.05)
        self.client = self.client_for("s3")
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder / "data")

    def client_for(self, service):
        return boto3.client(
            service,
            endpoint_url=self.url,
            aws_access_key_id=self.env["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=self.env["AWS_SECRET_ACCESS_KEY"],
            region_name=self._region or "us-east-1",
            verify=self.authority,
            config=Config(proxies={}, max_pool_connections=32),
        )

    def _is_ready(self):
        if self.authority:
            context = ssl.create_default_context(cafile=self.authority)
            connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=context)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("GET", "/minio/health/cluster")
            return connection.getresponse().status == 200
        except ConnectionError:
            return False
        finally:
            connection.close()


class Bucket:
    """A new bucket. Its methods go straight to the server, past any proxy."""

    def __init__(self, minio, name=None):
        self.name = name or f"test-{secrets.token_hex(6)}"
        self.uri = f"s3://{self.name}"
        self.env = dict(minio.env)
        self.client = minio.client
        self.client.create_bucket(Bucket=self.name)

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=key, Body=content)

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def delete(self, key):
        self.client.delete_object(Bucket=self.name, Key=key)

    def sizes(self, prefix=""):
        listing = self.client.get_paginator("list_objects_v2")
        pages = listing.paginate(Bucket=self.name, Prefix=prefix)
        return {item["Key"]: item["Size"] for page in pages for item in page.get("Contents", [])}
