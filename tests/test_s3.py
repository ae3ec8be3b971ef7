"""Reaching a real MinIO. The contract of a store is in src/store/store_test.cpp."""

import json
import socket
import subprocess
import sys
import time
import urllib.request

import pytest

from aws_mocks import Service, make_certificate
from harness import ROOT
from proxy import s3_error
from s3 import Bucket, Minio, free_port


def samples(cli, uri, **env):
    return cli.json("data", "show", uri, env=env)["samples"]


def complaint(cli, uri, **env):
    result = cli("data", "show", uri, env=env, status=None)
    assert result.returncode != 0
    return result.stderr


@pytest.fixture
def uri(cli, source, bucket):
    cli("data", "pack", source, f"{bucket.uri}/set")
    return f"{bucket.uri}/set"


@pytest.fixture(scope="module")
def secure_minio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secure")
    certificates = tmp_path_factory.mktemp("certificates")
    make_certificate(certificates, "IP:127.0.0.1,DNS:store.invalid")
    with Minio(folder, certificates, region="eu-north-1") as server:
        yield server


def test_a_dataset_is_packed_and_read_back_through_faults(cli, source, bucket, proxy):
    proxy.fail = proxy.cut = 0.15
    uri = f"{bucket.uri}/my data/é+1"
    assert cli.json("data", "pack", source, uri)["uri"].startswith(uri)
    assert samples(cli, uri) == 50
    assert {key.startswith("my data/é+1/") for key in bucket.sizes()} == {True}


def test_a_store_that_has_answered_is_waited_for(cli, uri, proxy):
    began = time.monotonic()
    proxy.intercept = lambda _: s3_error(503, "SlowDown") if time.monotonic() < began + 4 else None
    assert samples(cli, uri) == 50


def test_a_store_that_never_answers_is_given_up(cli, bucket):
    closed = f"http://127.0.0.1:{free_port()}"
    assert f"{closed}: connection refused" in complaint(cli, bucket.uri, AWS_ENDPOINT_URL=closed)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        silent = f"http://127.0.0.1:{listener.getsockname()[1]}"
        assert "no answer for" in complaint(cli, bucket.uri, AWS_ENDPOINT_URL=silent)


def test_mistakes_are_named(cli, uri, minio):
    assert "no bucket named nowhere" in complaint(cli, "s3://nowhere/set")
    assert "does not know the access key" in complaint(cli, uri, AWS_ACCESS_KEY_ID="other")
    assert "secret key from the environment" in complaint(cli, uri, AWS_SECRET_ACCESS_KEY="other")
    assert "lack the secret key" in complaint(cli, uri, AWS_SECRET_ACCESS_KEY="")
    assert "http:// or https://" in complaint(cli, uri, AWS_ENDPOINT_URL="127.0.0.1:9")
    secure = minio.url.replace("http", "https")
    assert "does not speak TLS" in complaint(cli, uri, AWS_ENDPOINT_URL=secure)


def test_a_public_bucket_needs_no_credentials(cli, uri, bucket):
    nobody = {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}
    assert "no AWS credentials were found" in complaint(cli, uri, **nobody)
    rule = {
        "Effect": "Allow",
        "Principal": "*",
        "Action": ["s3:GetObject", "s3:ListBucket"],
        "Resource": [f"arn:aws:s3:::{bucket.name}", f"arn:aws:s3:::{bucket.name}/*"],
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [rule]})
    bucket.client.put_bucket_policy(Bucket=bucket.name, Policy=policy)
    assert samples(cli, uri, **nobody) == 50


def test_tls_needs_a_trusted_certificate_for_the_host(cli, source, secure_minio, tmp_path):
    """This server is also in another region than the client assumes."""
    uri = Bucket(secure_minio).uri
    cli.env.update(secure_minio.env, SSL_CERT_FILE="")
    assert "certificate was refused: self-signed" in complaint(cli, uri)
    assert "no certificate can be read from /none" in complaint(cli, uri, AWS_CA_BUNDLE="/none")

    # A configuration that OpenSSL would stop at, if it were read.
    broken = tmp_path / "openssl.cnf"
    broken.write_text(
        "config_diagnostics = 1\nopenssl_conf = a\n[a]\nproviders = b\n[b]\nx = c\n[c]\nactivate=1"
    )
    cli.env.update(SSL_CERT_FILE=secure_minio.authority, OPENSSL_CONF=str(broken))
    cli("data", "pack", source, uri)
    assert samples(cli, uri, SSL_CERT_FILE="", AWS_CA_BUNDLE=secure_minio.authority) == 50
    other_name = secure_minio.url.replace("127.0.0.1", "localhost")
    assert "hostname mismatch" in complaint(cli, uri, AWS_ENDPOINT_URL=other_name)


def test_https_goes_through_the_proxy_but_loopback_does_not(cli, source, secure_minio):
    uri = Bucket(secure_minio).uri
    with Service(tunnel_port=secure_minio.port) as proxy:
        cli.env.update(secure_minio.env, AWS_CA_BUNDLE=secure_minio.authority)
        cli.env["https_proxy"] = proxy.url.replace("//", "//me:pw@")
        cli("data", "pack", source, uri)
        assert proxy.requests == []
        assert samples(cli, uri, AWS_ENDPOINT_URL="https://store.invalid") == 50
    seen = {(request.path, request.headers["proxy-authorization"]) for request in proxy.requests}
    assert seen == {("store.invalid:443", "Basic bWU6cHc=")}


def test_the_loaders_library_speaks_tls_beside_pythons_own(cli, source, secure_minio):
    uri = Bucket(secure_minio).uri
    cli.env.update(secure_minio.env, AWS_CA_BUNDLE=secure_minio.authority)
    cli("data", "pack", source, uri)
    script = f"import ssl, tuppence; print(len(tuppence.Dataset({uri!r})))"
    assert subprocess.check_output([sys.executable, "-c", script], env=cli.env) == b"50\n"


def test_the_fault_proxy_runs_as_a_process(cli, uri, minio):
    command = [sys.executable, ROOT / "tests/proxy.py", minio.url, "--delay", "0.01"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert samples(cli, uri, AWS_ENDPOINT_URL=url) == 50
            counts = [json.load(urllib.request.urlopen(f"{url}/_proxy?reset=1")) for _ in range(2)]
        finally:
            process.kill()
    assert counts[0]["bytes_down"] > 0
    assert counts[1] == {"requests": 0, "bytes_down": 0, "bytes_up": 0}
