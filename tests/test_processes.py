"""A job's whole process tree ends with it, and the queue shares the machine."""

import os
import re
import signal

import pytest

from harness import eventually, is_alive, outcomes, parent_of

# Leaves the session, the environment and its parent behind, and ignores SIGTERM.
DAEMON = """(setsid env -i bash -c 'trap "" TERM; echo daemon $$; exec sleep 1000' &)"""


def pid_after(word, log):
    return int(re.search(rf"{word} (\d+)", log)[1])


def test_a_daemon_ends_with_the_script(cli):
    job = cli.submit(f'{DAEMON}; until [ -e "$SHARED/go" ]; do sleep 0.02; done')
    daemon = pid_after("daemon", cli.until_logged(job, "daemon"))
    (cli.shared / "go").touch()
    cli.wait(job)
    assert not is_alive(daemon)


def test_cancel_returns_when_the_tree_is_gone(cli):
    job = cli.submit(f"trap 'echo cleaning up' TERM; {DAEMON}; sleep 1000 & wait", retries=3)
    daemon = pid_after("daemon", cli.until_logged(job, "daemon"))
    assert outcomes(cli.json("cancel", job)) == ["cancelled"]
    assert not is_alive(daemon)
    assert "cleaning up" in cli.log(job)
    assert cli.wait(job, status=1)["state"] == "cancelled"
    assert "nothing to preempt" in cli("preempt", job, status=1).stderr


@pytest.mark.parametrize("victims", [["agent"], ["guard"], ["agent", "guard"]], ids="+".join)
def test_when_the_agent_is_killed_the_tree_ends_and_the_job_goes_on(cli, victims):
    job = cli.submit(
        "((TUPPENCE_ATTEMPT == 2)) && exit; setsid sleep 1000 & echo agent $PPID child $!; wait"
    )
    log = cli.until_logged(job, "child")
    pids = {"agent": pid_after("agent", log)}
    pids["guard"] = parent_of(pids["agent"])
    for sent in (signal.SIGSTOP, signal.SIGKILL):
        for victim in victims:
            os.kill(pids[victim], sent)
    assert outcomes(cli.wait(job)) == ["lost", "succeeded"]
    eventually(lambda: not is_alive(pid_after("child", log)))


def test_when_the_attempts_folder_is_removed_the_tree_ends(cli):
    job = cli.submit("((TUPPENCE_ATTEMPT == 2)) && exit; sleep 1000 & echo child $!; wait")
    child = pid_after("child", cli.until_logged(job, "child"))
    (cli.home / f"attempts/{job}-1/assignment.json").unlink()
    lost, _ = cli.wait(job)["attempts"]
    assert (lost["outcome"], lost["reason"]) == ("lost", "the attempt's folder was removed")
    assert not is_alive(child)


@pytest.mark.parametrize("notice", ["kill $agent", "touch ../notice"])
def test_a_script_that_dies_of_sigterm_just_before_a_notice_was_preempted(cli, notice):
    job = cli.submit(f"""
        ((TUPPENCE_ATTEMPT == 2)) && exit
        agent=$PPID
        (trap '' TERM; while [ -e /proc/$$ ]; do :; done; {notice}) &
        kill $$
    """)
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]


@pytest.fixture
def two_gpus(cli):
    """A stand-in for the driver's nvidia-smi."""
    tool = cli.shared / "nvidia-smi"
    tool.write_text(
        "#!/bin/sh\necho '0, GPU-a, Tesla T4, 15360'; echo '1, GPU-b, NVIDIA A100, 40960'"
    )
    tool.chmod(0o755)
    cli.env["PATH"] = f"{cli.shared}:{cli.env['PATH']}"
    cli.env.pop("CUDA_VISIBLE_DEVICES", None)


@pytest.mark.usefixtures("two_gpus")
def test_jobs_queue_for_gpus_and_each_sees_its_own(cli):
    def submit(gpu):
        return cli.submit(
            'echo "sees [$CUDA_VISIBLE_DEVICES]"; sleep 1000', resources={"gpu": gpu, "cpus": 0.1}
        )

    a100, other, waiting, dropped = submit("A100"), submit(1), submit(1), submit(1)
    cli.until_logged(a100, "sees [1]")
    cli.until_logged(other, "sees [0]")
    cli.until_logged(submit(0), "sees []")
    assert (cli.show(waiting)["state"], cli.show(waiting)["reason"]) == (
        "queued",
        "waiting for 1 GPU",
    )
    assert cli.json("cancel", dropped)["attempts"] == []

    cli("cancel", a100)
    cli.until_logged(waiting, "sees [1]")
    assert "needs 1 x H100" in cli("run", "--gpu=H100", "--", "true", status=2).stderr


def test_jobs_that_do_not_fit_together_run_in_turn(cli):
    most_of_memory = int(0.6 * cli.get("fleets")[0]["machine"]["memory"])
    script = 'mkdir "$SHARED/busy" && sleep 0.1 && rmdir "$SHARED/busy"'
    jobs = [
        cli.submit(script, resources={"memory": f"{most_of_memory}B", "cpus": 0.1})
        for _ in range(3)
    ]
    starts = [cli.wait(job)["started_at"] for job in jobs]
    assert starts == sorted(starts)
