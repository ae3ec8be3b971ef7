"""Preemption of scripts that use tuppence.checkpoint()."""

import re

from harness import outcomes

COUNTER = """
    import os, time, tuppence
    folder = tuppence.restore()
    step = int((folder / "step").read_text()) if folder else 0
    print("from", step)
    while os.environ["TUPPENCE_ATTEMPT"] == "1":
        step += 1
        if tuppence.should_checkpoint():
            with tuppence.checkpoint() as folder:
                (folder / "step").write_text(str(step))
                print("saved", step)
        if step == 3:
            print("under way")
        time.sleep(0.01)
"""


def test_a_notice_comes_as_should_checkpoint_and_no_step_is_lost(cli):
    job = cli.submit_python(COUNTER)
    cli.until_logged(job, "under way")
    cli("preempt", job)
    result = cli.wait(job)
    assert outcomes(result) == ["preempted", "succeeded"]
    assert [attempt["resumed"] for attempt in result["attempts"]] == [False, True]
    log = cli.log(job)
    assert re.findall(r"from (\d+)", log) == ["0", re.findall(r"saved (\d+)", log)[-1]]


def test_without_a_notice_a_checkpoint_is_asked_for_in_time(cli):
    job = cli.submit_python(COUNTER)
    saved = re.search(r"saved (\d+)", cli.until_logged(job, "saved"))[1]
    cli.until_checkpoints(job)
    cli("preempt", job, "--no-notice")
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]
    assert f"from {saved}\n" in cli.log(job)


def test_a_checkpoint_that_fails_or_is_cut_off_is_not_published(cli):
    job = cli.submit_python("""
        import contextlib, time, tuppence
        if folder := tuppence.restore():
            raise SystemExit(print("restored", [path.name for path in folder.iterdir()]))
        with tuppence.checkpoint() as folder:
            (folder / "whole").touch()
        with contextlib.suppress(KeyError), tuppence.checkpoint() as folder:
            (folder / "raised").touch()
            raise KeyError
        with tuppence.checkpoint() as folder:
            (folder / "cut-off").touch()
            print("half way")
            time.sleep(1000)
    """)
    cli.until_logged(job, "half way")
    cli("preempt", job, "--no-notice")
    cli.wait(job)
    assert "restored ['whole']" in cli.log(job)
    assert not list(cli.home.rglob("cut-off"))


def test_a_script_that_does_not_ask_may_checkpoint_in_its_sigterm_handler(cli):
    job = cli.submit_python("""
        import signal, time, tuppence
        def save(*_):
            with tuppence.checkpoint() as folder:
                (folder / "state").touch()
        if not tuppence.restore():
            signal.signal(signal.SIGTERM, save)
            print("up")
            time.sleep(1000)
    """)
    cli.until_logged(job, "up")
    cli("preempt", job)
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]


def test_a_script_that_ignores_the_notice_is_killed_after_the_grace_period(cli):
    job = cli.submit("((TUPPENCE_ATTEMPT == 2)) && exit; trap '' TERM; echo up; sleep 1000")
    cli.until_logged(job, "up")
    cli("preempt", job)
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]


def test_ranks_under_torchrun_agree_and_checkpoint_together(cli):
    cli.write(
        "script.py",
        """
        import itertools, os, time, tuppence
        import torch.distributed as dist
        dist.init_process_group("gloo")
        rank = dist.get_rank()
        if folder := tuppence.restore():
            steps = [path.read_text() for path in folder.iterdir()]
            assert len(steps) == 2 and steps[0] == steps[1], steps
        else:
            for step in itertools.count():
                dist.barrier()
                time.sleep(0.05 * rank)  # So that the notice falls between the ranks' calls.
                if tuppence.should_checkpoint():
                    with tuppence.checkpoint() as folder:
                        (folder / str(rank)).write_text(str(step))
                tuppence.log(step=step, rank=rank)
                if step == 2 and rank == 0:
                    print("under way")
        dist.destroy_process_group()
        """,
    )
    job = cli.submit("torchrun --nproc-per-node=2 script.py", env={"GLOO_SOCKET_IFNAME": "lo"})
    cli.until_logged(job, "under way")
    cli("preempt", job)
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]
    assert {point["value"] for point in cli.json("metrics", job)["rank"]} == {0}
