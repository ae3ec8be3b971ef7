"""A real PyTorch DDP job for any number of nodes, and what one process alone makes of its data."""

import json
import re

import numpy as np

import tuppence
from servers import NODE_PYTHON
from tuppence.transforms import RandomResizedCrop

# Two epochs of five steps. It saves after step 6. In the first attempt, the rank HELD_RANK then
# runs HOLD before step 9, and leaves the others waiting for its gradients.
SCRIPT = """
    import json, os, torch, tuppence
    from tuppence.transforms import RandomResizedCrop

    torch.distributed.init_process_group("gloo")
    rank = torch.distributed.get_rank()
    loader = tuppence.Loader(
        "train", global_batch_size=10, shuffle=True, seed=3, image=[RandomResizedCrop(4)]
    )
    model = torch.nn.Linear(48, 1, bias=False, dtype=torch.float64)
    torch.nn.init.zeros_(model.weight)
    step = 0
    if folder := tuppence.restore():
        step, weights, position = torch.load(folder / "rank-0.pt")
        model.load_state_dict(weights)
        loader.load_state_dict(position)
    parallel = torch.nn.parallel.DistributedDataParallel(model)

    while loader.epoch < 2:
        for batch in loader:
            step += 1
            if (step, str(rank)) == (9, os.environ.get("HELD_RANK")):
                os.system(f'[ $TUPPENCE_ATTEMPT != 1 ] || {os.environ["HOLD"]}')
            pixels = torch.from_numpy(batch["image"]).flatten(1).double() / 255
            loss = (parallel(pixels)[:, 0] - torch.from_numpy(batch["label"])).square().mean()
            loss.backward()
            model.weight.data -= 0.01 * model.weight.grad
            model.zero_grad()
            print("trained", os.environ["TUPPENCE_ATTEMPT"], step, batch["index"].tolist())
            tuppence.log(step=step, loss=loss)
            if step == 6:
                with tuppence.checkpoint() as folder:
                    state = step, model.state_dict(), loader.state_dict()
                    torch.save(state, folder / f"rank-{rank}.pt")

    if rank == 0:
        with open("weights.json", "w") as file:
            json.dump(model.weight[0].tolist(), file)
    torch.distributed.destroy_process_group()
"""


def submit(fleet, dataset, nodes, **env):
    fleet.cli.write("train.py", SCRIPT)
    return fleet.submit(
        "torchrun train.py",
        resources={"nodes": nodes},
        data={"train": dataset},
        env={"PATH": f"{NODE_PYTHON}:/usr/bin:/bin", "OMP_NUM_THREADS": "1", **env},
        outputs=["weights.json"],
    )


def train_alone(dataset):
    """The indexes of each step's global batch, and the weights at the end."""
    loader = tuppence.Loader(
        dataset, global_batch_size=10, shuffle=True, seed=3, image=[RandomResizedCrop(4)]
    )
    batches, weights = [], np.zeros(48)
    for batch in (*loader, *loader):
        pixels = batch["image"].reshape(10, -1) / 255
        weights -= 0.01 * 2 * pixels.T @ (pixels @ weights - batch["label"]) / 10
        batches.append(sorted(batch["index"].tolist()))
    return batches, weights


def batches_of(log, attempt):
    """What all ranks together trained on, by step."""
    batches = {}
    for step, indexes in re.findall(rf"trained {attempt} (\d+) (.*)", log):
        batches[int(step)] = sorted(batches.get(int(step), []) + json.loads(indexes))
    return batches


def assert_trained_as_if_alone(cli, job, dataset):
    batches, weights = train_alone(dataset)
    log = cli.log(job)
    last = len(cli.show(job)["attempts"])
    trained = batches_of(log, 1)
    if last > 1:
        resumed = batches_of(log, last)
        assert min(resumed) == 7, log
        trained |= resumed
    assert trained == dict(enumerate(batches, start=1)), log
    np.testing.assert_allclose(json.loads(cli.fetch(job)["weights.json"]), weights, rtol=1e-9)
