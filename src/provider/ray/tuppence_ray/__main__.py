"""The driver of one attempt's Ray job. ../ray_jobs.cpp writes its demand and reads its status."""

import json
import os
import signal
import socket
import sys
import time
from typing import Any

import ray
from ray.util.placement_group import PlacementGroup
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

from tuppence_ray import gcs
from tuppence_ray.holder import Holder

STATUS_FORMAT = 1
SECONDS_TO_STOP = int(os.environ["RAY_JOB_STOP_WAIT_TIME_S"])


class Driver:
    def __init__(self, job: str) -> None:
        record = gcs.job_record(job)
        if not record:
            sys.exit("this version of Ray keeps its jobs where Tuppence does not look for them")
        self._job = job
        self._demand = json.loads(record["metadata"]["tuppence.demand"])
        self._status: dict[str, Any] = {"format": STATUS_FORMAT}
        self._holders: list[Any] = []
        self._serving: list[Any] = []
        self._is_stopped = False
        signal.signal(signal.SIGTERM, self._note_stop)

    def run(self) -> None:
        bundles = [self._demand["bundle"]] * len(self._demand["folders"])
        group = ray.util.placement_group(bundles, strategy="STRICT_SPREAD")
        try:
            if self._await_group(group) and self._hold_nodes(group):
                self._watch()
        finally:
            # The removal of their group alone would leave the actors some seconds.
            for holder in self._holders:
                ray.kill(holder)
            ray.wait(self._serving, num_returns=len(self._serving), timeout=2)
            ray.util.remove_placement_group(group)
            gcs.drop_packages(f"{self._job}.")

    def _note_stop(self, *_: object) -> None:
        self._is_stopped = True

    def _report(self, **news: object) -> None:
        if self._status | news != self._status:
            self._status |= news
            gcs.set_metadata(self._job, "tuppence.status", json.dumps(self._status))

    def _await_group(self, group: PlacementGroup) -> bool:
        while not group.wait(timeout_seconds=1):
            if self._is_stopped:
                return False
            self._report(pending=ray.util.placement_group_table(group)["stats"]["scheduling_state"])
        return True

    def _hold_nodes(self, group: PlacementGroup) -> bool:
        bundle = self._demand["bundle"]
        # One thread serves, and the other gives notice.
        holder = ray.remote(max_concurrency=2)(Holder)
        for rank, folder in enumerate(self._demand["folders"]):
            placed = holder.options(
                num_cpus=bundle["CPU"],
                num_gpus=bundle.get("GPU", 0),
                scheduling_strategy=PlacementGroupSchedulingStrategy(group, rank),
            )
            self._holders.append(placed.remote(f"{self._job}.{rank}", folder))
        answers = [holder.node_id.remote() for holder in self._holders]
        if not self._await(answers, len(answers)):
            return False
        try:
            ids = ray.get(answers)
        except ray.exceptions.RayActorError as error:
            outcome = "failed" if error.actor_init_failed else "lost"
            self._end(outcome, f"Ray could not start its actor: {last_line(error)}")
            return False
        self._report(nodes=[describe_node(node_id) for node_id in ids])
        return True

    def _await(self, calls: list[Any], count: int) -> list[Any]:
        """That many calls that have ended, or none if the job is stopped first."""
        while not self._is_stopped:
            ended, _ = ray.wait(calls, num_returns=count, timeout=0.2)
            if len(ended) == count:
                return list(ended)
        return []

    def _watch(self) -> None:
        self._serving = serving = [holder.serve.remote() for holder in self._holders]
        if ended := self._await(serving, 1):
            node = self._status["nodes"][serving.index(ended[0])]
            self._end(*explain_end(ended[0], node))
        elif not self._is_released():
            self._end("preempted", "the Ray job was stopped")
            for holder in self._holders:
                holder.give_notice.remote(SECONDS_TO_STOP // 2)
        # The results are on node 0, where the server can reach them only while its actor lives.
        deadline = time.monotonic() + SECONDS_TO_STOP - 5
        while time.monotonic() < deadline and not self._is_released():
            if ray.wait(serving[:1], timeout=0.2)[0]:
                return

    def _end(self, outcome: str, reason: str) -> None:
        print(reason)
        self._report(ending={"outcome": outcome, "reason": reason})

    def _is_released(self) -> bool:
        return bool(gcs.packages(f"{self._job}.released"))


def find_node(node_id: str) -> dict[str, Any]:
    return next((node for node in ray.nodes() if node["NodeID"] == node_id), {})


def describe_node(node_id: str) -> dict[str, str]:
    node = find_node(node_id)
    return {
        "id": node_id,
        "name": node["NodeManagerHostname"],
        "address": node["NodeManagerAddress"],
    }


def has_raylet(node: dict[str, Any]) -> bool:
    """Ray misses an actor at once, but its node only after several health checks."""
    try:
        socket.create_connection((node["NodeManagerAddress"], node["NodeManagerPort"]), 2).close()
    except OSError:
        return False
    return True


def last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2][:300]


def explain_end(call: object, node: dict[str, str]) -> tuple[str, str]:
    """The outcome and the reason, given a call of Holder.serve that has ended."""
    name = node["name"]
    try:
        ray.get(call)
    except ray.exceptions.OutOfMemoryError:
        return "failed", f"Ray killed the job, as the node {name} ran out of memory"
    except ray.exceptions.RayTaskError as error:
        return "failed", f"the relay on the Ray node {name} failed: {last_line(error)}"
    except ray.exceptions.RayError:
        pass
    state = find_node(node["id"])
    if not state.get("Alive") or not has_raylet(state):
        cause = state.get("DeathReasonMessage")
        return "lost", f"Ray lost the node {name}" + (f" ({cause})" if cause else "")
    return "lost", f"the Ray actor on {name} died"


if __name__ == "__main__":
    ray.init(log_to_driver=False)
    Driver(sys.argv[1]).run()
