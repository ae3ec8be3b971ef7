import pytest

STEADY = """
    import itertools, time, tuppence
    for step in itertools.count(1):
        time.sleep(0.02)
        tuppence.progress(step, {total})
"""


def profile(cli, total=1_000_000, **keys):
    cli.write("script.py", STEADY.format(total=total))
    cli.write_job("python script.py", **keys)
    return cli.json("profile", "job.yaml", "--seconds=2")


def test_a_profile_stops_the_script_and_extends_its_rate_to_the_whole_job(cli):
    measured = profile(cli, work={"global_batch": 64})
    assert measured["steps_per_s"] > 0
    assert measured["samples_per_s"] == pytest.approx(64 * measured["steps_per_s"])
    assert measured["seconds"] == pytest.approx(measured["startup"] + 1e6 / measured["steps_per_s"])
    assert [(job["purpose"], job["state"]) for job in cli.json("ls")] == [("profile", "succeeded")]


def test_a_plan_prices_real_machines_and_says_that_it_is_rough(cli):
    profile(cli)
    plans = cli.json("plan", "job.yaml")
    assert (plans["choice"]["fleet"], plans["choice"]["cost_usd"]) == ("local", 0)
    assert {"instance_type", "nodes", "market", "storage", "data_workers"} <= plans["choice"].keys()
    [t4] = [p for p in plans["frontier"] + plans["rejected"] if p["instance_type"] == "g4dn.xlarge"]
    assert t4["cost_usd"] == pytest.approx(0.526 * t4["seconds"] / 3600)
    assert t4["fleet"] is None
    assert "rough estimate" in cli("plan").stdout

    deadline = plans["choice"]["seconds"] * 0.8
    hurried = cli.json("plan", f"--deadline={deadline}")["choice"]
    assert hurried["seconds"] <= deadline
    assert hurried["cost_usd"] > 0
    assert "Nothing meets" in cli("plan", "--deadline=1s").stdout


def test_a_plan_needs_the_amount_of_work(cli):
    rate = profile(cli, total=None)["steps_per_s"]
    assert "how much work" in cli("plan", status=2).stderr
    cli.write_job("python script.py", work={"samples": 6_400_000, "global_batch": 64})
    assert cli.json("plan")["choice"]["seconds"] == pytest.approx(100_000 / rate, rel=0.05)


def test_a_plan_needs_a_measurement_and_a_finished_run_is_one(cli):
    cli.write_job("sleep 0.2")
    assert "tuppence profile" in cli("plan", status=2).stderr
    cli("run")
    assert cli.json("plan")["choice"]["seconds"] >= 0.2


def test_a_profile_of_a_failing_script_shows_why(cli):
    message = cli("profile", "--", "python", "-c", "1 / 0", status=1).stderr
    assert "status 1" in message
    assert "ZeroDivisionError" in message


def test_another_projects_measurement_is_not_used(cli):
    cli.write_job("true", name="same")
    cli("run")
    cli.write("other/job.yaml", (cli.project / "job.yaml").read_text())
    assert "has not been timed" in cli("plan", "other/job.yaml", status=2).stderr
