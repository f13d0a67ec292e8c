"""Measuring under DistributedDataParallel. Run with torchrun and two ranks."""

import copy
import time
from datetime import timedelta

import torch
import torch.distributed as dist
from torch import nn

import fasterbench as fb

dist.init_process_group("gloo", timeout=timedelta(seconds=90))
rank, calls = dist.get_rank(), []


class Uneven(nn.Sequential):
    def forward(self, x):
        calls.append(1)
        time.sleep(0.005 * rank)
        return super().forward(x)


def same_on_all_ranks(value):
    values = [None, None]
    dist.all_gather_object(values, value)
    return values[0] == values[1]


def train(model, optimizer):
    optimizer.zero_grad(set_to_none=False)
    model(x).square().mean().backward()
    optimizer.step()


torch.manual_seed(0)
net = Uneven(nn.Linear(8, 8), nn.BatchNorm1d(8), nn.Linear(8, 2))
x = torch.randn(4, 8) + rank

for options in (
    {},
    {"gradient_as_bucket_view": True},
    {"find_unused_parameters": True},
    {"static_graph": True},
):
    measured, control = (
        nn.parallel.DistributedDataParallel(copy.deepcopy(net), **options) for _ in range(2)
    )
    runs = [
        (model, torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9))
        for model in (measured, control)
    ]
    step = fb.TrainStep(measured, optimizer=torch.optim.AdamW)
    for round_ in range(3):  # before any training, and in the middle of it
        metrics = ["speed", "compute", "memory"] + ["energy"] * (not options and not round_)
        result = fb.benchmark(step, x, metrics=metrics, max_time_s=0.1)
        fb.compute_speed(measured, x, max_time_s=0.05)
        assert same_on_all_ranks((len(calls), result.speed["cpu"].samples_ms))
        assert min(result.speed["cpu"].samples_ms) >= 5  # the sleeping rank's time, on both
        assert result.compute.macs == 2 * 4 * 64 + 3 * 4 * 16 and not result.compute.uncounted_ops
        for run in runs:
            train(*run)
        torch.testing.assert_close(measured.state_dict(), control.state_dict(), rtol=0, atol=0)

if rank == 0:  # alone, while the other waits at the barrier
    assert fb.benchmark(fb.TrainStep(measured.module), x, max_time_s=0.05).speed["cpu"].p50_ms > 0
dist.barrier()
dist.destroy_process_group()
print("ranks checked")
