"""How soon a job starts and restarts on a known SSH host, and what Tuppence uses there.

Each figure is set beside a plain `ssh HOST COMMAND` in the same run. The hosts are those of
tests/servers/ssh.sh, so this needs root. They share this machine's cores and its clock, and their
links have no delay.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from latency import run, until_script_runs

SERVERS = Path(__file__).resolve().parent.parent / "tests/servers"
REPEATS = 20
WATCHED_SECONDS = 30
PRINT_THE_TIME = "date +%s.%N"
# As a training script does: ten lines a second.
CHATTER = "while sleep 0.1; do echo step 1234, loss 0.5678; done"
# Every attempt but the first restores a checkpoint of 1 MB.
RESUMING = f"{PRINT_THE_TIME}; test -e state || head -c 1000000 /dev/urandom > state; sleep 1000"


class Usage(NamedTuple):
    resident_mb: float
    proportional_mb: float  # A page that several processes share is divided among them.
    cpu_seconds: float


def ssh_config() -> str:
    return f"{os.environ['SSH_FIXTURE']}/ssh_config"


def ssh(*arguments: str) -> tuple[str, ...]:
    return ("ssh", "-F", ssh_config(), *arguments)


def report(title: str, target: float, ours: Callable[[], float]) -> None:
    shared = ("-oControlMaster=auto", "-oControlPath=/run/plain", "-oControlPersist=yes")
    plain = [ssh(*options, "cyd", PRINT_THE_TIME) for options in ((), shared)]
    run(*plain[1])
    rounds = [(ours(), *(until_script_runs(*command) for command in plain)) for _ in range(REPEATS)]
    run(*ssh(*shared, "-Oexit", "cyd"))
    median, fresh, kept = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{title}: median {median:.0f} ms, slowest {1000 * max(rounds)[0]:.0f} ms "
        f"(target {target:g} s); {median / fresh:.1f} times ssh's {fresh:.0f} ms, and "
        f"{median / kept:.1f} times its {kept:.0f} ms on an open connection"
    )


def report_start() -> None:
    def start() -> float:
        Path("module0.py").write_text(f"# {time.time()}\n" * 400)
        command = ("tuppence", "run", "--fleet=lab", "--", "bash", "-c", PRINT_THE_TIME)
        return until_script_runs(*command)

    # Two at once, so that both hosts are known and have the code.
    Path("job.yaml").write_text("run: 'true'\nresources: {fleet: lab, nodes: 2}")
    run("tuppence", "run")
    report("tuppence run with one file changed, until the script runs", 1, start)


@contextmanager
def running(script: str, *options: str) -> Iterator[str]:
    command = ("tuppence", "run", "--detach", "--fleet=lab", *options, "--", "bash", "-c", script)
    job = run(*command).strip()
    try:
        yield job
    finally:
        run("tuppence", "cancel", job)


def host_of(job: str) -> str:
    return str(json.loads(run("tuppence", "show", "--json", job))["attempts"][-1]["hosts"][0])


def until_restarted(job: str, *loss: str) -> float:
    def starts() -> list[str]:
        return re.findall(r"^\d+\.\d+$", run("tuppence", "logs", job), re.MULTILINE)

    time.sleep(1.5)  # For the checkpoint to be collected, and for the hosts to fall idle.
    before, began = len(starts()), time.time()
    run(*loss)
    while len(starts()) == before:
        time.sleep(0.1)
    return float(starts()[before]) - began


def report_restarts() -> None:
    def preempt() -> float:
        with running(RESUMING, "--persist=state") as job:
            return until_restarted(job, "tuppence", "preempt", "--no-notice", job)

    def kill_host() -> float:
        with running(RESUMING, "--persist=state") as job:
            while not json.loads(run("tuppence", "show", "--json", job))["attempts"]:
                time.sleep(0.1)
            script, host = str(SERVERS / "ssh_host.sh"), host_of(job)
            seconds = until_restarted(job, script, "kill", host)
        run(script, "start", host)
        while any(each["trouble"] for each in json.loads(run("tuppence", "machines", "--json"))):
            time.sleep(0.2)
        return seconds

    report("A reported loss, until the script runs again", 2, preempt)
    report("A host killed without a word, until the script runs on another", 2, kill_host)


def processes_on(host: str, pattern: str) -> list[Path]:
    network = Path("/run/netns", host).stat().st_ino
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_text().replace("\0", " ")
            if re.match(pattern, words) and (process / "ns/net").stat().st_ino == network:
                found.append(process)
        except OSError:
            continue
    if not found:
        sys.exit(f"no process on {host} matches {pattern}")
    return found


def usage_of(processes: list[Path]) -> Usage:
    memory = "".join((process / "smaps_rollup").read_text() for process in processes)
    resident, proportional = (
        sum(map(int, re.findall(rf"^{name}: +(\d+)", memory, re.MULTILINE))) * 1024 / 1e6
        for name in ("Rss", "Pss")
    )
    threads = [file for process in processes for file in process.glob("task/*/schedstat")]
    nanoseconds = sum(int(file.read_text().split()[0]) for file in threads)
    return Usage(resident, proportional, nanoseconds / 1e9)


def report_usage() -> None:
    plain = subprocess.Popen(ssh("cyd", CHATTER), stdout=subprocess.DEVNULL)
    with plain, running(CHATTER) as job:
        time.sleep(3)
        host = host_of(job)
        groups = {
            "The agent": processes_on(host, r"\S*tuppence (?!porter)"),
            "The porter": processes_on(host, r"\S*tuppence porter"),
            "sshd, for the porter": processes_on(host, r"sshd\S*: \w+(@notty| \[priv)"),
            "sshd, for plain ssh": processes_on("cyd", r"sshd\S*: \w+(@notty| \[priv)"),
        }
        before = [usage_of(processes) for processes in groups.values()]
        time.sleep(WATCHED_SECONDS)
        after = [usage_of(processes) for processes in groups.values()]
        plain.terminate()

    print("While a script prints ten lines a second (targets: 20 MB, 1% of a core):")
    shares = [
        (late.cpu_seconds - early.cpu_seconds) / WATCHED_SECONDS
        for early, late in zip(before, after, strict=True)
    ]
    for (title, processes), usage, share in zip(groups.items(), after, shares, strict=True):
        print(
            f"  {title}: {usage.resident_mb:.1f} MB resident ({usage.proportional_mb:.1f} MB "
            f"proportional) and {share:.2%} of a core, in {len(processes)} process(es); "
            f"{usage.resident_mb / after[-1].resident_mb:.1f} and {share / shares[-1]:.1f} times "
            "plain ssh's"
        )


def measure(scratch: Path) -> None:
    os.environ["TUPPENCE_HOME"] = str(scratch / "tuppence")
    (scratch / "project").mkdir()
    os.chdir(scratch / "project")
    for index in range(20):
        Path(f"module{index}.py").write_text(f"# {index}\n" * 2000)
    run("tuppence", "fleet", "add", "lab", "--ssh", "ada", "bob", "--ssh-config", ssh_config())
    report_start()
    report_usage()
    report_restarts()


def main() -> None:
    if "SSH_FIXTURE" in os.environ:
        measure(Path(os.environ["SSH_FIXTURE"]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        beside_the_hosts = [SERVERS / "ssh.sh", f"{scratch}/hosts", sys.executable, __file__]
        sys.exit(subprocess.call(list(map(str, beside_the_hosts))))


if __name__ == "__main__":
    main()
