"""Write one small saved file of each kind. Run as a script at a release, for its record."""

import time
from pathlib import Path

import torch
from torch import nn

import fasterbench as fb


def watched(model, x):
    with fb.watch(model, peak_flops=1e9) as loop:
        for _ in range(8):
            model(x).sum().backward()
            loop.step(tokens=5)
    return loop.result


def waits(x):
    time.sleep(0.01)


def results():
    model, x = nn.Linear(4, 3), torch.ones(2, 4)
    groups = {"wide": model, "narrow": [nn.Linear(4, width) for width in (1, 2, 3)]}
    pair, cheap = {"a": model, "b": nn.Linear(4, 1)}, {"metrics": ["speed", "compute"]}
    yield fb.benchmark(model, x, steps=8, devices="cpu")
    yield fb.compare(groups, x, quality=lambda one: one.out_features, max_time_s=1e-6, **cheap)
    yield fb.sweep(pair, x, batch_size=[1, 2], steps=8, **cheap)
    yield watched(model, x)
    yield fb.doctor("cpu")
    yield fb.explain(model, x, max_time_s=0.5)
    yield fb.load_test(waits, x, rate=40, max_time_s=1)
    yield fb.capacity(waits, x, budget=fb.Budget(p50_ms=50), workers=1, max_time_s=3)
    ids, embedding = torch.ones(2, 8, dtype=torch.long), nn.Embedding(9, 4)
    yield fb.predict_speed(model, x, device="l4", usd_per_hour=0.7)
    yield fb.sweep(embedding, ids, predict="l4", usd_per_hour=0.7, batch_size=[1, 2])


if __name__ == "__main__":
    folder = Path(__file__).with_name(f"saved_{fb.__version__}")
    folder.mkdir(exist_ok=True)
    for result in results():
        result.save(folder / f"{result._kind}.json")
