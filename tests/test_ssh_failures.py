"""Hosts that die, and links that break."""

import shutil

import pytest

import ddp
from fleets.ssh import Ssh
from harness import eventually, outcomes
from pause import Pause, command_lines
from servers.ssh_hosts import Host, Store

pytestmark = pytest.mark.server("ssh", private=True)


def hosts_of(cli, job):
    return [attempt["hosts"] for attempt in cli.show(job)["attempts"]]


def has_agent(host):
    return any(words[1:2] == ["agent"] for words in command_lines(host.proc()).values())


def kill_in_mid_epoch(fleet, dataset, nodes, rank):
    """Give the job once it has ended, and the name of the host that was spared."""
    cli, pause = fleet.cli, Pause()
    job = ddp.submit(fleet, dataset, nodes, HELD_RANK=rank, HOLD=str(pause))
    cli.until_logged(job, "trained 1 8", times=2)
    pause.until_reached()
    cli.until_collected(job)
    [hosts] = hosts_of(cli, job)
    Host(fleet.server, hosts.pop(rank)).kill()
    assert outcomes(cli.wait(job)) == ["lost", "succeeded"]
    return job, hosts[0]


def test_when_the_first_node_dies_a_spare_takes_its_place_beside_the_other(cli, server, dataset):
    fleet = Ssh(cli, server, ["ada", "bob", "cyd"])
    fleet.add()
    job, healthy = kill_in_mid_epoch(fleet, dataset, nodes=2, rank=0)
    before, after = map(set, hosts_of(cli, job))
    assert (before & after, len(after)) == ({healthy}, 2)
    ddp.assert_trained_as_if_alone(cli, job, dataset)


def test_with_no_spare_two_nodes_go_on_as_one_with_the_same_global_batches(cli, fleet, dataset):
    job, healthy = kill_in_mid_epoch(fleet, dataset, nodes="1..2", rank=1)
    assert hosts_of(cli, job)[1] == [healthy]
    ddp.assert_trained_as_if_alone(cli, job, dataset)


def test_a_job_waits_for_its_only_host_and_resumes_when_that_is_back(cli, server):
    fleet, bob = Ssh(cli, server, ["bob"]), Host(server, "bob")
    fleet.add()
    job = fleet.submit(
        "cat state 2>/dev/null || { echo saved > state; sleep 1000; }", persist=["state"]
    )
    cli.until_collected(job)
    bob.kill()
    cli.until_shown(job, "reason", "bob")
    assert [machine["name"] for machine in cli.json("machines") if machine["trouble"]] == ["bob"]

    bob.start()
    assert outcomes(cli.wait(job)) == ["lost", "succeeded"]
    assert cli.script_lines(job) == ["saved"]
    eventually(lambda: not fleet.leftovers())


def test_through_a_short_cut_the_same_attempt_goes_on(cli, server):
    fleet = Ssh(cli, server)
    fleet.add("--lost-after", "1h")
    first, second = Pause(), Pause()
    job = fleet.submit(f"seq 100; {first}; seq 101 50000; {second}; seq 50001 50100; touch made")
    cli.until_logged(job, "\n100\n")
    [[name]] = hosts_of(cli, job)
    host = Host(server, name)

    host.cut_link()
    first.release()
    assert cli.until_shown(job, "reason", "unreachable")["state"] == "running"
    host.mend_link()
    cli.until_logged(job, "\n50000\n")
    assert "unreachable" not in (cli.show(job)["reason"] or "")
    second.release()

    assert outcomes(cli.wait(job)) == ["succeeded"]
    assert cli.script_lines(job) == [str(n) for n in range(1, 50101)]
    assert cli.fetch(job) == {"made": b""}


def test_a_job_cancelled_during_a_cut_is_ended_when_the_link_is_back(cli, server, fleet):
    pause = Pause()
    job = fleet.submit(f"echo up; {pause}")
    cli.until_logged(job, "up")
    [[name]] = hosts_of(cli, job)
    Host(server, name).cut_link()
    with cli.start("cancel", job) as cancel:
        eventually(lambda: [each for each in cli.json("machines") if each["trouble"]])
        assert pause.pids()
        Host(server, name).mend_link()
        cancel.communicate()
    assert outcomes(cli.wait(job, status=1)) == ["cancelled"]
    pause.until_gone()
    eventually(lambda: not fleet.leftovers())


# The first attempt is cut off at its pause, and then tries to publish all that it can. Those after
# it save no checkpoint, so none of theirs could hide one that it got through.
STALE_COPY = """
    import os, tuppence
    from pathlib import Path

    def save(word):
        with tuppence.checkpoint() as folder:
            (folder / "state").write_text(word)

    attempt = os.environ["TUPPENCE_ATTEMPT"]
    if attempt == "1":
        save("in time")
        print(*range(1, 101), sep="\\n")
        os.system(os.environ["BEFORE"])
        print(*range(101, 201), sep="\\n")
        tuppence.log(stale=1)
        Path("stale").touch()
        save("too late")
        os.system(os.environ["AFTER"])
    else:
        print("attempt", attempt, "restored:", (tuppence.restore() / "state").read_text())
        os.system("sleep 1000" if attempt == "2" else "touch fresh")
"""


@pytest.mark.parametrize(
    ("has_store", "lingers"),
    [(False, False), (False, True), (True, False)],
    ids=["it ends", "it lingers", "with a store"],
)
def test_after_a_long_cut_the_old_copy_publishes_nothing_but_its_lines(
    cli, server, has_store, lingers
):
    fleet, options = Ssh(cli, server), ["--lost-after", "1s"]
    if has_store:
        store = Store(server)
        cli.env.update(store.env)
        options += ["--store", store.uri]
    fleet.add(*options)
    before, after = Pause(), Pause()
    cli.write("script.py", STALE_COPY)
    job = fleet.submit(
        "python script.py", env={"BEFORE": str(before), "AFTER": str(after) if lingers else ""}
    )
    cli.until_logged(job, "\n100\n")
    cli.until_collected(job)
    [[name]] = hosts_of(cli, job)
    host = Host(server, name)

    host.cut_link()
    cli.until_logged(job, "attempt 2 restored: in time")
    before.release()
    if lingers:
        after.until_reached()
    else:
        eventually(lambda: not has_agent(host), "the old copy to end")
    host.mend_link()
    cli.until_logged(job, "\n200\n")
    eventually(lambda: not has_agent(host), "the old copy to be ended")
    after.until_gone()
    assert outcomes(cli.show(job)) == ["lost", None]

    cli("preempt", job, "--no-notice")
    ended = cli.wait(job)
    assert (outcomes(ended), ended["latest"]) == (["lost", "preempted", "succeeded"], {})
    lines = cli.script_lines(job)
    assert [line for line in lines if line.isdigit()] == [str(n) for n in range(1, 201)]
    assert "attempt 3 restored: in time" in lines
    if has_store:
        assert not [key for key in store.objects() if key.endswith("/stale")]
        shutil.rmtree(cli.home / "jobs" / job)
    assert cli.fetch(job) == {"fresh": b""}
    assert cli.fetch(job, "--checkpoint") == {"state": b"in time"}
    eventually(lambda: not fleet.leftovers())
