"""The files that go into a job, and those that come out."""

import os
import subprocess

from harness import outcomes


def fetched(cli, job):
    folder = cli.shared / f"fetched-{job}"
    names = cli.json("fetch", job, folder)["files"]
    return {name: (folder / name).read_text() for name in names}


def test_the_snapshot_honours_gitignore_and_keeps_modes_and_links(cli):
    cli.write(".gitignore", "*.log\n!keep.log\n")
    for path in ("a.log", "keep.log", "env/pyvenv.cfg"):
        cli.write(path, "")
    cli.write("tool", "#!/bin/sh\nfind . -mindepth 1 | LC_ALL=C sort; cat out/x").chmod(0o755)
    (cli.project / "empty").mkdir()
    (cli.shared / "x").write_text("outside")
    (cli.project / "out").symlink_to("../shared")
    listed = cli("run", "--", "./tool").stdout.split()
    assert listed == ["./.gitignore", "./empty", "./keep.log", "./out", "./tool", "outside"]


def test_what_is_ignored_can_be_reached_by_a_link_or_by_committing_it(cli):
    cli.write(".gitignore", "data/\n")
    for name in ("linked", "committed", "other"):
        cli.write(f"data/{name}", f"{name} ")
    (cli.project / "link").symlink_to("data/linked")
    subprocess.run(
        "git init -q && git add -f data/committed", shell=True, cwd=cli.project, check=True
    )
    assert cli("run", "--", "bash", "-c", "cat link data/*").stdout == "linked committed "


def test_a_huge_file_is_named_and_not_copied(cli):
    os.truncate(cli.write("weights.bin", ""), 60_000_000)
    result = cli("run", "--", "test", "!", "-e", "weights.bin")
    assert "weights.bin is left out of the snapshot: 60 MB" in result.stderr
    assert "weights.bin is left out" in cli.log(1)
    cli("run", "--max-file-size=100MB", "--", "test", "-e", "weights.bin")


def test_edits_after_submission_never_reach_the_job(cli):
    cli.write("word", "before")
    job = cli.submit('cat word; echo " up"; ((TUPPENCE_ATTEMPT == 2)) || sleep 1000')
    cli.until_logged(job, "up")
    cli.write("word", "after")
    cli("preempt", job)
    cli.wait(job)
    assert cli.log(job).count("before up") == 2


def test_fetch_gives_the_named_outputs(cli):
    make = "mkdir -p plots/deep; echo 1 > 'a b%.pt'; echo 2 > plots/deep/é; echo 3 > junk"
    job = cli.submit(make, outputs=["*.pt", "plots/"])
    cli.wait(job)
    assert fetched(cli, job) == {"a b%.pt": "1\n", "plots/deep/é": "2\n"}


def test_with_no_outputs_or_a_mistyped_one_nothing_new_is_lost(cli):
    for keys in ({}, {"outputs": ["modle.pt"]}):
        job = cli.submit("echo weights > model.pt", **keys)
        cli.wait(job)
        assert fetched(cli, job) == {"model.pt": "weights\n"}
    assert "the output modle.pt was not made" in cli.log(job)


def test_an_output_of_a_preempted_attempt_stays_until_replaced(cli):
    cli.write("best", "stale")
    job = cli.submit(
        """
        echo $TUPPENCE_ATTEMPT > last
        if ((TUPPENCE_ATTEMPT == 1)); then echo 1 > best; echo up; sleep 1000; fi
        """,
        outputs=["best", "last"],
    )
    cli.until_logged(job, "up")
    assert "has no outputs yet" in cli("fetch", job, "early", status=1).stderr
    cli("preempt", job)
    assert outcomes(cli.wait(job)) == ["preempted", "succeeded"]
    assert fetched(cli, job) == {"best": "1\n", "last": "2\n"}


def test_the_checkpoint_of_a_failed_job_can_be_fetched(cli):
    job = cli.submit_python("""
        import tuppence
        for word in ("old", "new"):
            with tuppence.checkpoint() as folder:
                (folder / "state").write_text(word)
        raise SystemExit(9)
    """)
    cli.wait(job, status=9)
    cli("fetch", job, "got", "--checkpoint")
    assert (cli.project / "got/state").read_text() == "new"


def test_an_output_behind_a_link_is_copied_and_not_taken(cli):
    (cli.shared / "mine").mkdir()
    (cli.project / "results").symlink_to(cli.shared / "mine")
    job = cli.submit("echo x > results/model", outputs=["results"])
    cli.wait(job)
    assert fetched(cli, job) == {"results/model": "x\n"}
    assert (cli.shared / "mine/model").exists()
