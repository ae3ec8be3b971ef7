"""Each source of credentials. Mocks hand them out, and a real MinIO judges them."""

import json
import os
from urllib.parse import parse_qsl

import pytest

from aws_mocks import Service
from proxy import s3_error

ROLE = "arn:aws:iam::123456789012:role/trainer"


class User:
    """Has a home folder and a dataset in a bucket, but no credentials yet."""

    def __init__(self, cli, uri):
        self.cli, self.uri = cli, uri
        self.key = cli.env.pop("AWS_ACCESS_KEY_ID")
        self.secret = cli.env.pop("AWS_SECRET_ACCESS_KEY")
        self.keys = f"aws_access_key_id = {self.key}\naws_secret_access_key = {self.secret}\n"
        del cli.env["AWS_CONFIG_FILE"], cli.env["AWS_SHARED_CREDENTIALS_FILE"]
        cli.env["HOME"] = str(cli.project)
        cli.env["PATH"] = f"{cli.project / 'bin'}{os.pathsep}{cli.env['PATH']}"

    def write(self, path, text):
        return str(self.cli.write(path, text))

    def write_program(self, name, script):
        self.cli.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def can_read(self, **env):
        return self.cli.json("data", "show", self.uri, env=env)["samples"] == 50

    def complaint(self, **env):
        result = self.cli("data", "show", self.uri, env=env, status=None)
        assert result.returncode != 0
        assert self.secret not in result.stderr
        return result.stderr


@pytest.fixture
def user(cli, source, bucket):
    cli("data", "pack", source, bucket.uri)
    return User(cli, bucket.uri)


def temporary_credentials(minio, **options):
    answer = minio.client_for("sts").assume_role(RoleArn=ROLE, RoleSessionName="test", **options)
    return {**answer["Credentials"], "Expiration": answer["Credentials"]["Expiration"].isoformat()}


@pytest.fixture(scope="module")
def session(minio):
    return temporary_credentials(minio)


@pytest.fixture
def metadata(session):
    return json.dumps(session).replace("SessionToken", "Token")


@pytest.fixture
def sts(session):
    fields = "".join(f"<{name}>{value}</{name}>" for name, value in session.items())
    answer = f"<Response><Result><Credentials>{fields}</Credentials></Result></Response>"
    with Service(lambda _: (200, answer)) as service:
        yield service


def variables_of(session):
    return {
        "AWS_ACCESS_KEY_ID": session["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": session["SecretAccessKey"],
        "AWS_SESSION_TOKEN": session["SessionToken"],
    }


def test_variables_come_before_the_profile(user, session):
    user.write(".aws/credentials", "[default]\naws_access_key_id = a\naws_secret_access_key = b")
    assert "from the profile default" in user.complaint()
    assert user.can_read(**variables_of(session))


def test_a_denial_says_whose_credentials_need_what(user, minio):
    rule = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::other/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [rule]})
    complaint = user.complaint(**variables_of(temporary_credentials(minio, Policy=policy)))
    assert "denied to the credentials from the environment" in complaint
    assert "s3:ListBucket" in complaint


def test_profiles_are_found_in_either_file(user):
    user.write(".aws/config", f"[profile in-config]\n{user.keys}")
    assert user.can_read(AWS_PROFILE="in-config")
    assert "no AWS profile named 'work'" in user.complaint(AWS_PROFILE="work")
    elsewhere = user.cli.project / "keys"
    elsewhere.write_bytes(f"[work]\n{user.keys}".replace("\n", "\r\n").encode("utf-16"))
    assert user.can_read(AWS_PROFILE="work", AWS_SHARED_CREDENTIALS_FILE="~/keys")
    elsewhere.write_text(f"[work]\n{user.secret}")
    assert f"{elsewhere}:2: expected" in user.complaint(AWS_CONFIG_FILE=str(elsewhere))


def test_a_role_is_assumed_at_minios_own_sts(user, proxy):
    user.write(".aws/credentials", f"[base]\n{user.keys}")
    user.write(".aws/config", f"[default]\nrole_arn = {ROLE}\nsource_profile = base")
    seen = []
    proxy.intercept = seen.append
    assert user.can_read()
    assert [user.key in request.headers["authorization"] for request in seen[:2]] == [True, False]


def test_roles_can_be_chained_but_not_in_a_circle(user, sts, session):
    config = f"""
        [default]
        role_arn = {ROLE}-2
        source_profile = first
        external_id = a&b
        [profile first]
        role_arn = {ROLE}-1
        """
    user.write(".aws/config", config + "source_profile = default")
    assert "goes in a circle: default, first, default" in user.complaint()
    user.write(".aws/config", config + "source_profile = base")
    user.write(".aws/credentials", f"[base]\n{user.keys}")
    assert user.can_read(AWS_ENDPOINT_URL_STS=sts.url)
    first, second = sts.requests[:2]
    assert dict(parse_qsl(first.body))["RoleArn"] == f"{ROLE}-1"
    assert dict(parse_qsl(second.body))["ExternalId"] == "a&b"
    assert session["AccessKeyId"] in second.headers["authorization"]


def test_web_identity(user, sts):
    token = user.write("token", "signed.by.kubernetes\n")
    env = {"AWS_WEB_IDENTITY_TOKEN_FILE": token, "AWS_ROLE_ARN": ROLE}
    assert user.can_read(**env, AWS_ENDPOINT_URL_STS=sts.url)
    form = dict(parse_qsl(sts.requests[0].body))
    assert (form["RoleArn"], form["WebIdentityToken"]) == (ROLE, "signed.by.kubernetes")

    user.write(".aws/config", f"[default]\nrole_arn = {ROLE}\nweb_identity_token_file = {token}")
    assert user.can_read(AWS_ENDPOINT_URL_STS=sts.url)
    sts.answer = lambda _: (400, "<E><Error><Code>InvalidIdentityToken</Code></Error></E>")
    complaint = user.complaint(AWS_ENDPOINT_URL_STS=sts.url)
    assert f"cannot assume the role {ROLE}: status 400 InvalidIdentityToken" in complaint


def test_credential_process(user, session):
    user.write(".aws/config", '[default]\ncredential_process = "my vault" "a b"')
    user.write_program("my vault", f"[ \"$1\" = 'a b' ] && echo '{json.dumps(session)}'")
    assert user.can_read()
    user.write_program("my vault", "echo it is locked >&2; exit 3")
    assert "failed with status 3: it is locked" in user.complaint()
    user.write_program("my vault", f'echo \'{{"SecretAccessKey": "{user.secret}\'')
    assert "did not give JSON" in user.complaint()


def test_sso_goes_by_way_of_the_aws_cli(user, session):
    user.write(".aws/config", "[profile dev]\nsso_session = company")
    expected = "configure export-credentials --profile dev --format process"
    user.write_program("aws", f"[ \"$*\" = '{expected}' ] && echo '{json.dumps(session)}'")
    assert user.can_read(AWS_PROFILE="dev")
    user.write_program("aws", "echo Token has expired >&2; exit 255")
    complaint = user.complaint(AWS_PROFILE="dev")
    assert "Token has expired" in complaint
    assert "aws sso login --profile dev" in complaint


def test_a_containers_role(user, metadata):
    def answer(request):
        return (200, metadata) if request.headers.get("authorization") == "pod" else (401, "")

    with Service(answer) as service:
        user.cli.env["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = f"{service.url}/v1/credentials"
        assert "container's role: the metadata service answered with status 401" in user.complaint()
        assert user.can_read(AWS_CONTAINER_AUTHORIZATION_TOKEN="pod")
        assert user.can_read(AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=user.write("token", "pod\n"))
        assert "must use https" in user.complaint(
            AWS_CONTAINER_CREDENTIALS_FULL_URI="http://elsewhere.invalid"
        )


def test_an_instances_role(user, metadata):
    roles = "/latest/meta-data/iam/security-credentials/"
    pages = {roles: "trainer\n", f"{roles}trainer": metadata}

    def answer(request):
        if (request.method, request.path) == ("PUT", "/latest/api/token"):
            return 200, "ticket"
        if request.headers.get("x-aws-ec2-metadata-token") != "ticket":
            return 401, ""
        return (200, pages[request.path]) if request.path in pages else (404, "")

    with Service(answer) as service:
        user.cli.env["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = service.url
        assert "no AWS credentials were found" in user.complaint()
        assert service.requests == []
        assert user.can_read(AWS_EC2_METADATA_DISABLED="false")
        pages.clear()
        assert "no AWS credentials were found" in user.complaint(AWS_EC2_METADATA_DISABLED="false")


def test_an_expired_token_is_replaced_if_there_is_a_newer_one(user, proxy):
    stale = "[default]\naws_access_key_id = stale\naws_secret_access_key = b"
    renewed = stale

    def refuse_stale(request):
        if "=stale/" not in request.headers["authorization"]:
            return None
        user.write(".aws/credentials", renewed)
        return s3_error(400, "ExpiredToken")

    proxy.intercept = refuse_stale
    user.write(".aws/credentials", stale)
    assert "credentials from the profile default have expired" in user.complaint()
    renewed = f"[default]\n{user.keys}"
    assert user.can_read()
