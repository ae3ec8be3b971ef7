"""Trains a small image classifier, and survives preemption. Copy this folder to start your own.

    tuppence data pack PICTURES/train data/train
    tuppence data pack PICTURES/test data/test
    tuppence run job.yaml

`python train.py` runs it too, with no job around it.
"""

from __future__ import annotations

import argparse

import torch
from torch import nn

import tuppence
import tuppence.torch
from tuppence import transforms


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Train a small image classifier.")
    parser.add_argument("--train", default="train", help="a dataset, or its name in job.yaml")
    parser.add_argument("--test", default="test", help="likewise")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--lr", type=float, default=0.003)
    parser.add_argument("--batch-size", type=int, default=128)
    parser.add_argument("--size", type=int, default=28)
    parser.add_argument("--least-crop", type=float, default=1.0)
    return parser.parse_args()


def make_loaders(args: argparse.Namespace) -> tuple[tuppence.torch.Loader, tuppence.torch.Loader]:
    centre = [transforms.Resize(args.size), transforms.CenterCrop(args.size)]
    crop = [transforms.RandomResizedCrop(args.size, scale=(args.least_crop, 1.0))]
    normalize = transforms.Normalize(mean=0.5, std=0.25)
    train = tuppence.torch.Loader(
        args.train,
        batch_size=args.batch_size,
        image=[
            *(crop if args.least_crop < 1 else centre),
            transforms.RandomHorizontalFlip(),
            normalize,
        ],
        shuffle=True,
    )
    test = tuppence.torch.Loader(args.test, batch_size=args.batch_size, image=[*centre, normalize])
    if test.dataset.classes != train.dataset.classes:
        raise SystemExit("The training and test sets must have the same class folders.")
    return train, test


def make_model(classes: int) -> nn.Module:
    def block(inputs: int, outputs: int) -> list[nn.Module]:
        return [
            nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
            nn.MaxPool2d(2),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
        ]

    return nn.Sequential(
        *block(3, 32),
        *block(32, 64),
        *block(64, 128),
        nn.AdaptiveAvgPool2d(3),
        nn.Flatten(),
        nn.Dropout(0.3),
        nn.Linear(128 * 3 * 3, classes),
    )


@torch.no_grad()
def accuracy(model: nn.Module, loader: tuppence.torch.Loader, device: torch.device) -> float:
    model.eval()
    correct = 0
    for batch in loader:
        guesses = model(batch["image"].to(device)).argmax(dim=1).cpu()
        correct += int((guesses == batch["label"]).sum())
    model.train()
    return correct / len(loader.dataset)


def main() -> None:
    args = parse_arguments()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    train, test = make_loaders(args)
    total_steps = args.epochs * len(train)

    torch.manual_seed(0)
    model = make_model(len(train.dataset.classes)).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), lr=args.lr)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, args.lr, total_steps=total_steps)
    step = 0

    if folder := tuppence.restore():
        state = torch.load(folder / "state.pt", map_location="cpu")
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        schedule.load_state_dict(state["schedule"])
        train.load_state_dict(state["loader"])
        step = state["step"]
        print(f"resuming at step {step} of {total_steps}")

    while train.epoch < args.epochs:
        for batch in train:
            torch.manual_seed(step)  # So that dropout, too, repeats exactly after a resume.
            scores = model(batch["image"].to(device))
            loss = nn.functional.cross_entropy(scores, batch["label"].to(device))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()

            step += 1
            tuppence.log(step=step, loss=loss, lr=schedule.get_last_lr()[0])
            tuppence.progress(step, total_steps)
            if tuppence.should_checkpoint():
                with tuppence.checkpoint() as draft:
                    state = {
                        "model": model.state_dict(),
                        "optimizer": optimizer.state_dict(),
                        "schedule": schedule.state_dict(),
                        "loader": train.state_dict(),
                        "step": step,
                    }
                    torch.save(state, draft / "state.pt")

        test_accuracy = accuracy(model, test, device)
        tuppence.log(step=step, test_accuracy=test_accuracy)
        print(f"epoch {train.epoch} of {args.epochs}: test accuracy {test_accuracy:.2%}")

    torch.save(model.state_dict(), "model.pt")


if __name__ == "__main__":
    main()
