"""Plain machines over SSH: reaching them, what is sent to them, and sharing them."""

import os

import pytest

from fleets.ssh import Ssh
from harness import outcomes
from pause import Pause
from servers.ssh_hosts import Host

pytestmark = pytest.mark.server("ssh", private=True)


def fleet_of(cli, server, *hosts):
    fleet = Ssh(cli, server, hosts)
    fleet.add()
    return fleet


def refusal(cli, server, *hosts):
    refused = cli("fleet", "add", "lab", *Ssh(cli, server, hosts).arguments(), status=1)
    assert [fleet["name"] for fleet in cli.json("fleet", "ls")] == ["local"]
    return refused.stdout + refused.stderr


def test_a_job_runs_as_the_login_on_a_host_that_sees_and_reaches_nothing_here(cli, server, dataset):
    fleet = fleet_of(cli, server, "bob")
    port = cli.json("server", "status")["url"].rstrip("/").rpartition(":")[2]
    job = fleet.submit(f"""
        echo "$(id -un) $(uname -n) $HOME"
        ls -d {cli.home} {cli.project} {dataset.partition("@")[0]} 2>/dev/null
        timeout 0.3 bash -c ': >/dev/tcp/192.0.2.1/{port}'; echo "connecting gave $?"
    """)
    cli.wait(job)
    home = Host(server, "bob").home
    assert cli.script_lines(job) == [f"worker bob {home}", "connecting gave 124"]


def test_an_unknown_host_key_is_refused_with_a_remedy(cli, server):
    known_hosts = server.folder / "known_hosts"
    known_hosts.write_text("")
    said = refusal(cli, server, "ada")
    assert "host key" in said.lower()
    assert "ssh " in said
    assert known_hosts.read_text() == ""
    assert not list(Host(server, "ada").home.iterdir())


def test_a_host_whose_key_has_changed_gets_no_job(cli, server):
    fleet = fleet_of(cli, server, "ada", "bob")
    ada = Host(server, "ada")
    ada.kill()
    (ada.folder / "etc/host_key").write_bytes((server.folder / "client_key").read_bytes())
    (ada.folder / "etc/host_key.pub").unlink()
    ada.start()

    [broken] = [each for each in cli.json("doctor", status=1) if each["level"] == "broken"]
    assert broken["subject"] == "ada"
    assert "host key" in broken["message"].lower()
    assert "changed" in broken["message"].lower()
    assert broken["remedy"]
    job = fleet.submit("uname -n")
    cli.wait(job)
    assert cli.script_lines(job) == ["bob"]


def test_a_host_that_cannot_be_used_is_refused_by_name_and_cause(cli, server):
    Host(server, "ada").kill()
    (Host(server, "bob").folder / "etc/authorized_keys").write_text("")
    Host(server, "cyd").home.chmod(0o555)
    said = refusal(cli, server, "ada", "bob", "cyd")
    for cause in ("ada: it refuses connections", "bob: it refuses the login", "cyd: mkdir"):
        assert cause in said


def test_a_host_behind_a_jump_host_works(cli, server):
    Host(server, "bob").cut_link()
    with (server.folder / "ssh_config").open("a") as config:
        config.write("Host bob\n  ProxyJump ada\n")
    job = fleet_of(cli, server, "bob").submit("uname -n > name")
    assert cli.wait(job)["attempts"][0]["hosts"] == ["bob"]
    assert cli.fetch(job) == {"name": b"bob\n"}
    assert not list(Host(server, "ada").home.iterdir())


def test_only_what_the_host_lacks_is_sent_over_one_connection(cli, server, dataset):
    bob = Host(server, "bob")
    fleet = fleet_of(cli, server, "bob")
    (cli.project / "weights").write_bytes(os.urandom(3_000_000))

    def bytes_sent_for(greeting):
        cli.write("greeting", greeting)
        before = bob.bytes_received()
        job = fleet.submit("cat greeting; wc -c < weights", data={"train": dataset})
        cli.wait(job)
        assert cli.script_lines(job) == [greeting.strip(), "3000000"]
        return bob.bytes_received() - before

    def logins():
        return (server.folder / "bob.log").read_text().count("Accepted publickey")

    assert bytes_sent_for("first\n") > 3_000_000
    logins_before = logins()
    assert bytes_sent_for("second\n") < 200_000
    assert logins() == logins_before

    cli("server", "stop")
    (cli.project / "copy").write_bytes((cli.project / "weights").read_bytes())
    assert bytes_sent_for("third\n") < 200_000
    assert len(list(bob.home.glob(".tuppence/releases/*/tuppence"))) == 1


def test_a_folder_of_the_users_choice_holds_all(cli, server):
    fleet = Ssh(cli, server, ["bob"])
    fleet.add("--folder", "scratch/it's mine")
    job = fleet.submit("pwd")
    cli.wait(job)
    home = Host(server, "bob").home
    assert cli.log(job).startswith(f"{home}/scratch/it's mine/attempts/")
    assert [path.name for path in home.iterdir()] == ["scratch"]


def test_a_minimal_debian_is_enough(cli, server, dataset):
    bare = Host(server, "bare")
    bare.start()
    assert bare.ssh("command -v python python3 c++ curl rsync scp", status=1) == ""
    assert not list(bare.folder.glob("root/usr/lib/*/libjpeg*"))

    job = fleet_of(cli, server, "bare").submit(
        """
        [ -e state ] || { find "$TUPPENCE_DATA_TRAIN" -type f | wc -l > state; sleep 1000; }
        cat by-setup state > result
        """,
        setup="uname -n > by-setup",
        data={"train": {"uri": dataset, "as": "folder"}},
        persist=["state"],
        outputs=["result"],
    )
    cli.until_collected(job)
    cli("preempt", job)
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]
    assert cli.fetch(job) == {"result": b"bare\n50\n"}


def test_jobs_share_a_host_with_their_own_gpus_and_leave_a_busy_one_alone(cli, server):
    bob = Host(server, "bob")
    models = ["Tesla T4"] * 3
    bob.set_gpus(*models, busy=[1])
    fleet = fleet_of(cli, server, "bob")
    [machine] = [each for each in cli.json("machines") if each["name"] == "bob"]
    assert machine["machine"]["cpus"] == int(bob.ssh("nproc"))
    assert [gpu["memory"] for gpu in machine["machine"]["gpus"]] == [16 * 2**30] * 3
    assert len(machine["free"]["gpus"]) == 2

    def submit(gpu):
        run = f'echo "sees [$CUDA_VISIBLE_DEVICES]"; {Pause()}'
        return fleet.submit(run, resources={"gpu": gpu, "cpus": 0.1})

    first, second, third, none = submit("T4"), submit(1), submit(1), submit(0)
    assert "sees [0]" in cli.until_logged(first, "sees")
    assert "sees [2]" in cli.until_logged(second, "sees")
    assert "sees []" in cli.until_logged(none, "sees")
    assert cli.until_shown(third, "reason", "GPU")["state"] == "queued"

    bob.set_gpus(*models)
    assert "sees [1]" in cli.until_logged(third, "sees")
