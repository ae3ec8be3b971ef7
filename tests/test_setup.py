"""What a job finds on its machine: the result of its `setup`, and the Python package."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from harness import SCRIPTS, eventually
from servers import NODE_PYTHON

CACHED = "setup is cached"
# The pip of the tests' own environment, for whichever Python is first on the PATH.
PIP = f'{NODE_PYTHON}/python -m pip --python "$(command -v python)" --quiet --no-cache-dir'


def run(cli, setup, script="true", status=0, **keys):
    """Give whether setup was skipped, and what the job printed."""
    job = cli.submit(script, setup=setup, **keys)
    cli.wait(job, status=status)
    return CACHED in cli.log(job), " ".join(cli.script_lines(job))


def write_wheel(folder, version):
    path = folder / f"greet-{version}-py3-none-any.whl"
    info = f"greet-{version}.dist-info"
    files = {
        "greet.py": f"import sys\ndef main(): print('greet {version} in', sys.prefix)",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: greet\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\ngreet = greet:main\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return path.name


@pytest.fixture
def venv(cli):
    """The packages of an empty virtual environment that the submitter has activated."""
    folder = cli.shared / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    cli.env.update(VIRTUAL_ENV=str(folder), PATH=f"{folder}/bin{os.pathsep}{cli.env['PATH']}")
    return next(folder.glob("lib/*/site-packages"))


def test_a_second_job_gets_copies_of_what_setup_made(cli):
    cli.write("stale", "")
    setup = "echo ran; mkdir -p made/empty; echo one >made/file; ln -s file made/link; rm stale"
    script = "cat made/link; echo two >made/file; test -d made/empty && test ! -e stale"
    assert run(cli, setup, script) == (False, "ran one")
    assert run(cli, setup, script) == (True, "one")
    assert run(cli, setup, script) == (True, "one")


def test_only_its_inputs_make_setup_run_again(cli):
    cli.write("install.sh", 'cat deps.txt >made; echo "$flavour" >>made')
    cli.write("deps.txt", "a\n")

    def with_params(**params):
        return run(cli, "sh install.sh", "cat made", params={"lr": 1, "flavour": "cpu", **params})

    assert with_params() == (False, "a cpu")
    cli.write("train.py", "new")
    assert with_params(lr=2) == (True, "a cpu")
    assert with_params(flavour="gpu") == (False, "a gpu")
    assert with_params() == (True, "a cpu")
    cli.write("deps.txt", "b\n")
    assert with_params() == (False, "b cpu")


def test_files_outside_that_it_reads_or_writes_are_checked(cli):
    source, target = cli.shared / "source", cli.shared / "target"
    setup, script = "cp $SHARED/source $SHARED/target", "cat $SHARED/target"
    source.write_text("one\n")
    assert run(cli, setup, script) == (False, "one")
    assert run(cli, setup, script) == (True, "one")
    target.unlink()
    assert run(cli, setup, script) == (False, "one")
    source.write_text("three\n")
    assert run(cli, setup, script) == (False, "three")


@pytest.mark.parametrize("also", ["", "; touch made"])
def test_a_setup_runs_again_if_another_has_undone_it(cli, also):
    results = [run(cli, f"echo {it} >$SHARED/state{also}", "cat $SHARED/state") for it in "ABAA"]
    assert results == [(False, "A"), (False, "B"), (False, "A"), (True, "A")]


def test_setups_that_share_an_environment_each_get_their_packages(cli, venv):
    wheels = {version: write_wheel(cli.project, version) for version in (1, 2)}
    results = [
        run(cli, f"{PIP} install --no-index {wheels[version]}; touch made", "greet | cut -c-7")
        for version in (1, 2, 1, 1)
    ]
    assert [cached for cached, _ in results] == [False, False, False, True]
    assert [said for _, said in results] == ["greet 1", "greet 2", "greet 1", "greet 1"]


def test_an_environment_in_the_jobs_folder_is_the_next_jobs_own(cli):
    cli.write("src/mine.py", "print(__file__)")
    setup = f"""
        python -m venv --without-pip .venv
        source .venv/bin/activate
        {PIP} install --no-index {write_wheel(cli.project, 1)}
        echo "$PWD/src" >"$(echo .venv/lib/python*)/site-packages/mine.pth"
    """
    for is_cached in (False, True):
        cached, said = run(cli, setup, "source .venv/bin/activate; pwd; greet; python -m mine")
        work = said.split()[0]
        assert (cached, said) == (is_cached, f"{work} greet 1 in {work}/.venv {work}/src/mine.py")


def test_an_editable_install_in_a_shared_environment_is_not_cached(cli, venv):
    cli.write("src/mine.py", "print('found')")
    setup = """python -c 'import os, site
open(site.getsitepackages()[0] + "/mine.pth", "w").write(os.path.abspath("src"))'"""
    for _ in range(2):
        assert run(cli, setup, "python -m mine") == (False, "found")


def test_of_two_jobs_at_once_one_waits_for_the_others_setup(cli):
    setup = "echo ran; until test -e $SHARED/go; do sleep 0.02; done; echo made >file"
    first = cli.submit("cat file", setup=setup, resources={"cpus": 0.1})
    cli.until_logged(first, "ran")
    second, third = (cli.submit("cat file", setup=setup, resources={"cpus": 0.1}) for _ in "23")
    for job in (second, third):
        cli.until_logged(job, "waiting for another job")
    cli("cancel", third)
    eventually(lambda: cli.show(third)["state"] == "cancelled")
    (cli.shared / "go").touch()
    cli.wait(second)
    assert cli.script_lines(second) == ["made"]


def test_a_failed_setup_is_not_cached(cli):
    for _ in range(2):
        assert run(cli, "touch made; echo ran; exit 3", status=3) == (False, "ran")


def test_a_stopped_setup_is_not_cached(cli):
    setup = "trap 'exit 0' TERM; touch half; echo ran; sleep 600 & wait"
    for _ in range(2):
        job = cli.submit("true", setup=setup)
        assert CACHED not in cli.until_logged(job, "ran")
        cli("cancel", job)
        cli.wait(job, status=None)


def test_the_cache_can_be_refreshed_bounded_and_turned_off(cli):
    def with_settings(**env):
        return run(cli, "echo $RANDOM$RANDOM >made", "cat made", env=env)

    _, first = with_settings()
    assert with_settings(TUPPENCE_SETUP_CACHE="off") != (True, first)
    cached, second = with_settings(TUPPENCE_SETUP_CACHE="refresh")
    assert not cached
    assert with_settings() == (True, second)
    with_settings(TUPPENCE_SETUP_CACHE="refresh", TUPPENCE_SETUP_CACHE_SIZE="1kB")
    assert not with_settings()[0]
    _, said = run(cli, "true", env={"TUPPENCE_SETUP_CACHE": "no"}, status=2)
    assert "must be on, refresh or off" in said


def test_a_damaged_entry_is_made_again(cli):
    run(cli, "echo whole >made")
    (copy,) = cli.home.glob("**/setups/*/*/work/0")
    copy.write_text("")
    assert run(cli, "echo whole >made", "cat made") == (False, "whole")


def test_an_installed_package_comes_before_the_executables(cli):
    import tuppence

    _, said = run(cli, "", "python -c 'import tuppence.transforms; print(tuppence.__file__)'")
    assert Path(said).samefile(tuppence.__file__)


def test_a_python_that_lacks_the_package_gets_it_with_the_loader(cli, dataset):
    cli.write(
        "script.py",
        """
        import tuppence
        from tuppence import transforms as T
        loader = tuppence.Loader("train", batch_size=8, image=[T.CenterCrop(8)])
        tuppence.log(step=1, samples=sum(len(batch["label"]) for batch in loader))
        print(tuppence.__file__)
        """,
    )
    _, said = run(cli, "", f"{NODE_PYTHON}/python script.py", data={"train": dataset})
    assert Path(said).is_relative_to(cli.home)
    assert cli.json("metrics", "1")["samples"][0]["value"] == 50


def test_an_agent_refuses_to_run_an_attempt_twice(tmp_path):
    (tmp_path / "journal").write_text("earlier")
    done = subprocess.run([SCRIPTS / "tuppence", "agent", tmp_path], capture_output=True, text=True)
    assert done.returncode == 1
    assert "has been started before" in done.stderr
    assert (tmp_path / "journal").read_text() == "earlier"
