"""The examples, with real PyTorch."""

import re
import subprocess
import sys

import torch

from harness import ROOT, outcomes
from pictures import write_class_folders

# Runs the example as it is, but holds it after a chosen step of each attempt, so that each
# preemption falls in mid-epoch however fast the machine is.
HOLD = """
    import os, runpy, time, tuppence
    hold_at = {"1": 7, "2": 23}.get(os.environ["TUPPENCE_ATTEMPT"])
    report = tuppence.progress

    def progress(step, total):
        report(step, total)
        if step == hold_at:
            print("holding")
            while os.environ["TUPPENCE_ATTEMPT"] == "2" or not tuppence.should_checkpoint():
                time.sleep(0.02)

    tuppence.progress = progress
    runpy.run_path("train.py", run_name="__main__")
"""
SETTINGS = "--epochs 6 --batch-size 10 --size 16 --least-crop 0.4"


def test_a_run_preempted_twice_ends_with_exactly_the_weights_of_an_uninterrupted_one(cli, dataset):
    cli.copy_example("classifier")
    cli.write("hold.py", HOLD)
    keys = {"data": {"train": dataset, "test": dataset}, "env": {"OMP_NUM_THREADS": "1"}}
    calm = cli.submit(f"python train.py {SETTINGS}", **keys)
    rough = cli.submit(f"python hold.py {SETTINGS}", **keys)

    cli.until_logged(rough, "holding")
    cli("preempt", rough)
    cli.until_logged(rough, "holding", times=2)
    cli("preempt", rough, "--no-notice")
    assert outcomes(cli.wait(rough)) == ["preempted", "preempted", "succeeded"]
    cli.wait(calm)

    weights = []
    for job in (calm, rough):
        cli("fetch", job, cli.shared / job)
        weights.append(torch.load(cli.shared / job / "model.pt"))
    torch.testing.assert_close(*weights, rtol=0, atol=0)

    # The last attempt really did resume, and did again the steps that the second had lost.
    steps = [(point["attempt"], point["step"]) for point in cli.json("metrics", rough)["loss"]]
    assert [step for attempt, step in steps if attempt == 2] == [*range(8, 24)]
    assert 8 <= min(step for attempt, step in steps if attempt == 3) <= 23


def run_demo(cli, *arguments):
    command = [sys.executable, ROOT / "examples/demo.py", "--project", cli.project, *arguments]
    result = subprocess.run(command, env=cli.env, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "#token=" in result.stdout
    assert outcomes(cli.json("ls")[-1]) == ["preempted", "succeeded"]
    assert (cli.project / "result/model.pt").exists()
    return float(re.search(r"Test accuracy: ([\d.]+)%", result.stdout)[1])


def test_the_demo_reaches_88_percent_on_fashion_mnist(cli):
    # A quarter of the demo's epochs is enough. One thread leaves the other tests a core.
    assert run_demo(cli, "--set=epochs=2", "--set=OMP_NUM_THREADS=1") >= 88


def test_the_demo_takes_a_folder_of_the_users_own(cli):
    pictures = write_class_folders(cli.shared / "mine", 120)
    assert 0 <= run_demo(cli, pictures, "--set=epochs=25", "--set=OMP_NUM_THREADS=1") <= 100
