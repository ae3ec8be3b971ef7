"""What is Kubernetes' own, against a real API server and kubelet. Unless a test says otherwise, the
user has only the Role of docs/kubernetes.md. Images are pulled only from loopback."""

import base64
import json

import pytest

from fleets.kubernetes import IMAGE, Kubernetes
from harness import eventually, outcomes
from pause import Pause

pytestmark = pytest.mark.server("kubernetes")

SMALL = {"cpus": 0.5}


@pytest.fixture
def lab(cli, server):
    """The fleet, which is still to be added. No test may leave a pod behind."""
    lab = Kubernetes(cli, server)
    lab.user = "ada"
    yield lab
    eventually(lambda: not lab.leftovers(), "the pods to be removed")


def write_kubeconfig(cli, server, user, /, **cluster):
    cluster = {"server": "https://127.0.0.1:6443", **cluster}
    if not {"certificate-authority-data", "insecure-skip-tls-verify"} & set(cluster):
        cluster.setdefault("certificate-authority", str(server.folder / "ca.crt"))
    config = {
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "k", "user": "u", "namespace": "lab"}}],
        "clusters": [{"name": "k", "cluster": cluster}],
        "users": [{"name": "u", "user": user}],
    }
    cli.env["KUBECONFIG"] = str(cli.write("kube/config", json.dumps(config)))


def write_plugin(cli, **status):
    credential = json.dumps({"kind": "ExecCredential", "status": status})
    cli.write("kube/credential", credential)
    cli.write("kube/plugin", '#!/bin/sh\ncat "$(dirname "$0")/$NAME"').chmod(0o755)
    return {"exec": {"command": "./plugin", "env": [{"name": "NAME", "value": "credential"}]}}


def refusal_of(cli, *options):
    done = cli("fleet", "add", "refused", "--kubernetes", *options, status=None)
    assert done.returncode != 0, done.stdout
    return done.stdout + done.stderr


def template(cli, **spec):
    return ["--pod-template", cli.write("pod.yaml", json.dumps({"spec": spec}))]


def pod_names(lab):
    return sorted(lab.kubectl("get", "pods", "--output=jsonpath={.items[*].metadata.name}").split())


def evict(lab, pod):
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
    path = f"/api/v1/namespaces/lab/pods/{pod}/eviction"
    lab.kubectl("create", "--raw", path, "--filename=-", stdin=json.dumps(eviction))


def test_each_kind_of_credential_signs_in(cli, server):
    def data(name):
        return base64.b64encode((server.folder / name).read_bytes()).decode()

    certificate, key = ((server.folder / f"ada.{part}").read_text() for part in ("crt", "key"))
    for name, text in {"crt": certificate, "key": key, "token": "ada-token\n"}.items():
        cli.write(f"kube/{name}", text)
    token = {"token": "ada-token"}
    ways = [
        ({"client-certificate": "crt", "client-key": "key"}, {}),
        (
            {"client-certificate-data": data("ada.crt"), "client-key-data": data("ada.key")},
            {"certificate-authority-data": data("ca.crt")},
        ),
        ({"tokenFile": "token"}, {}),
        (token, {"server": "https://localhost:6443", "tls-server-name": "api.test"}),
        (write_plugin(cli, clientCertificateData=certificate, clientKeyData=key), {}),
        (token, {"server": "https://localhost:6443", "insecure-skip-tls-verify": True}),
    ]
    for number, (user, cluster) in enumerate(ways):
        write_kubeconfig(cli, server, user, **cluster)
        findings = cli.json("fleet", "add", f"way{number}", "--kubernetes")["findings"]
        warnings = [finding["message"] for finding in findings if finding["level"] != "good"]
        unchecked = ["the API server's certificate is not checked"]
        assert warnings == (unchecked if "insecure-skip-tls-verify" in cluster else [])


def test_a_fleet_that_cannot_work_is_refused_with_the_cause(cli, server):
    token = {"token": "ada-token"}
    wrong_key = {
        "client-certificate": str(server.folder / "ada.crt"),
        "client-key": str(server.folder / "api.key"),
    }
    absent = {"exec": {"command": "no-such-plugin", "installHint": "Ask the lab."}}
    for user, cluster, cause in [
        ({"token": "wrong"}, {}, "Unauthorized"),
        (wrong_key, {}, "not that of the client certificate"),
        (absent, {}, "Ask the lab."),
        (
            token,
            {"certificate-authority": str(server.folder / "ada.crt")},
            "certificate was refused",
        ),
        (token, {"tls-server-name": "other.test"}, "hostname mismatch"),
        (token, {"server": "https://127.0.0.1:1"}, "connection refused"),
    ]:
        write_kubeconfig(cli, server, user, **cluster)
        assert cause in refusal_of(cli)

    write_kubeconfig(cli, server, token)
    assert "no context 'play'" in refusal_of(cli, "--context", "play")
    assert "may not create jobs, list jobs" in refusal_of(cli, "--namespace", "default")
    assert "nodeSelecter" in refusal_of(cli, *template(cli, nodeSelecter={"a": "b"}))
    write_kubeconfig(cli, server, {"token": "admin-token"})
    assert "no namespace typo" in refusal_of(cli, "--namespace", "typo")
    assert [fleet["name"] for fleet in cli.json("fleet", "ls")] == ["local"]


def test_a_plugin_is_asked_again_after_a_401_and_the_context_does_not_drift(cli, server, lab):
    write_kubeconfig(cli, server, write_plugin(cli, token="ada-token"))
    cli("fleet", "add", lab.name, "--kubernetes")
    cli("server", "stop")
    config = cli.project / "kube/config"
    config.write_text(json.dumps({**json.loads(config.read_text()), "current-context": "other"}))
    write_plugin(cli, token="revoked")
    job = lab.submit("echo signed in", image=IMAGE)
    cli.until_shown(job, "reason", "Unauthorized")
    write_plugin(cli, token="ada-token")
    cli.wait(job)
    assert cli.script_lines(job) == ["signed in"]


def test_two_pods_reach_each_other_and_have_what_was_asked_for(cli, lab):
    lab.add(*template(cli, containers=[{"env": [{"name": "SITE", "value": "lab"}]}]))
    pause = Pause()
    job = lab.submit(
        f"""
        grep -q '/dev/shm tmpfs' /proc/mounts && [ ! -e /var/run/secrets ] || exit 1
        if [ "$TUPPENCE_NODE_RANK" = 0 ]; then
          nc -l -p "$MASTER_PORT" -e echo "hello from $SITE"; {pause}
        else
          until nc "$MASTER_ADDR" "$MASTER_PORT" 2>/dev/null; do sleep 0.1; done
        fi
        """,
        resources={"nodes": 2, "memory": "200MB", **SMALL},
    )
    cli.until_logged(job, "[node 1] hello from lab")
    [made] = json.loads(lab.kubectl("get", "jobs", "--output=json"))["items"]
    assert (made["spec"]["completionMode"], made["spec"]["completions"]) == ("Indexed", 2)
    [container] = made["spec"]["template"]["spec"]["containers"]
    assert container["resources"]["limits"] == {"cpu": "500m", "memory": "200M"}
    pause.release()
    assert outcomes(cli.wait(job)) == ["succeeded"]


@pytest.mark.parametrize("nodes", [1, 2])
def test_an_eviction_is_named_and_the_job_resumes_from_its_last_checkpoint(cli, lab, nodes):
    lab.add()
    job = lab.submit(
        """
        if [ "$TUPPENCE_ATTEMPT" = 2 ]; then echo "found $(wc -c <kept/state)"; exit; fi
        [ "$TUPPENCE_NODE_RANK" != 0 ] ||
          trap 'mkdir kept; head -c 5000000 /dev/urandom >kept/state; exit' TERM
        echo ready; sleep 1000 & wait
        """,
        persist=["kept"],
        resources={"nodes": nodes, **SMALL},
    )
    cli.until_logged(job, "ready", times=nodes)
    evict(lab, pod_names(lab)[-1])
    ended = cli.wait(job)
    assert outcomes(ended) == ["preempted", "succeeded"]
    assert "Evicted" in ended["attempts"][0]["reason"]
    assert cli.log(job).count("found 5000000") == nodes


def test_a_pod_that_vanishes_at_once_is_replaced_by_a_new_attempt(cli, lab):
    lab.add()
    job = lab.submit('echo ready; [ "$TUPPENCE_ATTEMPT" = 2 ] || sleep 1000')
    cli.until_logged(job, "ready")
    lab.kubectl("delete", "pod", *pod_names(lab), "--force", "--grace-period=0")
    ended = cli.wait(job)
    assert outcomes(ended) == ["preempted", "succeeded"]
    assert "deleted" in ended["attempts"][0]["reason"]


def test_running_out_of_memory_is_named(cli, lab):
    lab.add()
    job = lab.submit("dd if=/dev/zero of=/dev/null bs=900M count=1", resources={"memory": "150MB"})
    ended = cli.wait(job, status=137)
    assert outcomes(ended) == ["failed"]
    assert "OOMKilled" in ended["reason"]


def test_a_job_that_no_node_can_take_waits_with_the_schedulers_words(cli, lab):
    lab.add()
    job = lab.submit("true", resources={"gpu": 1})
    waiting = cli.until_shown(job, "reason", "Unschedulable")
    assert waiting["state"] == "queued"
    assert "Insufficient nvidia.com/gpu" in waiting["reason"]
    cli("cancel", job)


def test_a_part_of_a_group_never_starts_and_is_given_back(cli, lab):
    one_to_a_node = [{"ports": [{"containerPort": 9, "hostPort": 9}]}]
    lab.add("--gather-within", "2s", *template(cli, containers=one_to_a_node))
    job = lab.submit("echo started", resources={"nodes": 2, **SMALL})
    eventually(lambda: "preempted" in outcomes(cli.show(job)), "the first pod to be given back")
    reason = cli.json("cancel", job)["attempts"][0]["reason"]
    assert "only 1 of 2 pods" in reason
    assert "Unschedulable" in reason
    assert cli.script_lines(job) == []


def test_an_image_that_cannot_be_had_or_used_is_named(cli, lab):
    lab.add(*template(cli, containers=[{"env": [{"name": "PATH", "value": "/nowhere"}]}]))
    unreachable, invalid, without_sh = (
        lab.submit("true", image=image, resources=SMALL)
        for image in ("127.0.0.1:1/absent:1", "127.0.0.1:1/Capital:1", IMAGE)
    )
    waiting = cli.until_shown(unreachable, "reason", "ImagePull")
    assert "127.0.0.1:1/absent:1" in waiting["reason"]
    cli("cancel", unreachable)
    assert "InvalidImageName" in cli.wait(invalid, status=1)["reason"]
    assert "the image needs sh" in cli.wait(without_sh, status=1)["reason"]


def test_a_quota_holds_up_a_job_or_fails_one_that_can_never_fit(cli, lab):
    lab.add()
    lab.kubectl("create", "quota", "small", "--hard=requests.cpu=600m")
    try:
        lab.kubectl("wait", "quota/small", "--for=jsonpath={.status.used}", "--timeout=180s")
        assert "exceeded quota: small" in cli.wait(lab.submit("true"), status=1)["reason"]
        pause = Pause()
        first = lab.submit(f"{pause}", resources=SMALL)
        pause.until_reached()
        second = lab.submit("true", resources=SMALL)
        cli.until_shown(second, "reason", "exceeded quota: small")
        pause.release()
        assert outcomes(cli.wait(first)) == outcomes(cli.wait(second)) == ["succeeded"]
    finally:
        lab.kubectl("delete", "quota", "small")


def test_a_policy_that_refuses_the_pods_is_named_and_a_template_can_meet_it(cli, lab):
    label = "pod-security.kubernetes.io/enforce"
    lab.kubectl("label", "namespace", "lab", f"{label}=restricted")
    try:
        assert "would violate PodSecurity" in json.dumps(lab.add(*template(cli)))
        assert "violates PodSecurity" in cli.wait(lab.submit("true"), status=1)["reason"]
        restricted = {
            "runAsNonRoot": True,
            "runAsUser": 1000,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        }
        template(cli, containers=[{"securityContext": restricted}])
        job = lab.submit("id -u")
        cli.wait(job)
        assert cli.script_lines(job) == ["1000"]
    finally:
        lab.kubectl("label", "namespace", "lab", f"{label}-")


def test_a_lasting_volume_keeps_code_and_setup_for_the_next_job(cli, lab):
    kept = cli.shared / "volume"
    kept.mkdir()
    lab.add(*template(cli, volumes=[{"name": "tuppence", "hostPath": {"path": str(kept)}}]))

    def run():
        job = lab.submit("cat made", setup="cat /proc/sys/kernel/random/uuid >made")
        cli.wait(job)
        sent = [*kept.glob("releases/*/*"), *kept.glob("code/**/*")]
        return cli.script_lines(job), {path: path.stat().st_mtime_ns for path in sent}

    first = run()
    assert all(first)
    assert run() == first
