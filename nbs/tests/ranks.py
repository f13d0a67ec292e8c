"""How ranks measure together. Run with torchrun and two ranks."""

import copy
import time
from contextlib import nullcontext
from datetime import timedelta
from functools import partial
from unittest.mock import patch

import torch
import torch.distributed as dist
from fastcore.test import test_close, test_eq, test_fail
from torch import nn
from torch.distributed.algorithms.ddp_comm_hooks import powerSGD_hook
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.distributed.optim import ZeroRedundancyOptimizer
from torch.distributed.pipelining import PipelineStage, ScheduleGPipe
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module

import fasterbench as fb
from fasterbench.base.errors import DeviceError
from fasterbench.timing.ranks import RanksOutOfStep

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
    assert fb.compute_size(measured).num_params == 72 + 16 + 18
unnormed = nn.parallel.DistributedDataParallel(nn.Linear(8, 2))
if rank == 0:
    assert fb.compute_compute(unnormed, x).macs == 4 * 16
dist.barrier()

# Sharded ranks stop together, also when only one of the compared models is sharded.
calls.clear()
mesh = init_device_mesh("cpu", (2,))
sharded = fully_shard(Uneven(nn.Linear(8, 7), nn.Linear(7, 2)), mesh=mesh)
speed = fb.compute_speed(fb.TrainStep(sharded, optimizer=torch.optim.AdamW), x, max_time_s=0.2)
pair = fb.compare({"plain": net, "sharded": sharded}, x, metrics="speed", max_time_s=0.3)
assert same_on_all_ranks((len(calls), speed.samples_ms, pair.speedup["sharded"]))


# Size is the whole model's, with tied weights once. MACs are one rank's, from the first call on.
def tied():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(9, 12), nn.Linear(12, 9), nn.Linear(9, 9), nn.Linear(9, 9))
    model[3].weight = model[2].weight
    nn.init.zeros_(model[0].weight), nn.init.zeros_(model[1].weight)
    return model


halves = {"0": ColwiseParallel(), "1": RowwiseParallel()}
spread = {
    "replicated": nn.parallel.DistributedDataParallel(tied()),
    "sharded": fully_shard(tied(), mesh=mesh),
    "split": parallelize_module(tied(), mesh, halves),
}
whole, ones = fb.compute_size(tied()), torch.ones(3, 9)
for name, model in spread.items():
    size, share = fb.compute_size(model), 2 if name == "split" else 1
    test_eq([size.num_params, size.bytes_by_dtype], [336, {"float32": 4 * 336}])
    test_eq([size.sparsity, size.caveats], [216 / 297, whole.caveats])
    test_close(size.disk_bytes, whole.disk_bytes, eps=129)  # names and padding
    for work, macs in [(model, 216 / share + 162), (fb.TrainStep(model), 540 / share + 486)]:
        count = fb.compute_compute(work, ones)
        test_eq([count.macs, count.uncounted_ops], [3 * macs, ()])

# Each figure says whose it is. Rank 0 has 3 samples and rank 1 has 6, unless they share 3.
for name, model in spread.items():
    own, most, distinct = (3, 3, 3) if name == "split" else (3 + 3 * rank, 6, 9)
    step, sample = fb.TrainStep(model), torch.ones(own, 9)
    result = fb.benchmark(step, sample, metrics=["size", "speed", "compute", "memory"], steps=2)
    speed, memory = result.speed["cpu"], result.memory["cpu"]
    test_close(
        [speed.throughput_s, speed.total_throughput_s],
        [samples * 1e3 / speed.mean_ms for samples in (own, distinct)],
    )
    test_eq(result.compute.macs, most * (756 if name == "split" else 1026))
    large = fb.compute_memory(step, torch.ones(1000 * own, 9))  # gloo's buffers come and go
    test_eq([large.at_peak["inputs"] * 2**20, result.environment["world_size"]], [most * 36_000, 2])
    assert same_on_all_ranks(memory.peak_mib) and "Total throughput" in str(result)
    whose = [c.code for m in (result.size, speed, result.compute, memory) for c in m.caveats]
    test_eq([code for code in whose if "rank" in code], ["all_ranks"] * 2 + ["one_rank"] * 2)
    assert "lower_bound" not in whose
assert fb.compute_speed(tied(), ones, steps=2).caveats[-1] == "this rank's own (world size 2)"


# A watched loop is this rank's, and ends where its twin does, whatever shapes the ranks see.
def looped(spread_over_ranks, context, sizes):
    model = spread_over_ranks(tied())
    optimizer = torch.optim.AdamW(model.parameters(), foreach=False)
    with context(model) as loop:
        for size in sizes:
            model(torch.rand(size, 9)).square().mean().backward()
            optimizer.step(), optimizer.zero_grad()
    return loop, [p.to_local() if hasattr(p, "to_local") else p for p in model.parameters()]


for wrap, sizes, macs in [
    (nn.parallel.DistributedDataParallel, [3, 3, 3 + 9 * rank], 1026),
    (partial(fully_shard, mesh=mesh), [3, 3, 3 + 9 * rank], 1026),
    (partial(parallelize_module, device_mesh=mesh, parallelize_plan=halves), [3, 3, 3], 756),
]:
    loop, weights = looped(wrap, partial(fb.watch, peak_flops=1e9), sizes)
    assert all(map(torch.equal, weights, looped(wrap, nullcontext, sizes)[1]))
    test_eq([loop.result.steps, loop.result.macs], [2, sum(sizes[1:]) / 2 * macs])
    test_eq({c.code for c in loop.result.caveats} - {"estimate"}, {"one_rank"})

# The last collective of a tensor-parallel model is awaited, so it waits for the slow rank.
split = nn.Sequential(nn.Linear(8, 8, bias=False), nn.Linear(8, 8, bias=False))
parallelize_module(split, mesh, {"0": ColwiseParallel(), "1": RowwiseParallel()})
outputs = []
split.register_forward_hook(lambda module, args, output: outputs.append(output))
fb.compute_speed(split, x, warmup=1, steps=2)
assert [output.completed for output in outputs] == [True] * 3


# An error between calls is raised on every rank, with its cause.
class Fragile(list):
    """A sample that rank 1 can copy only so many times."""

    def __deepcopy__(self, memo):
        if rank == 1 and not next(copies, 0):
            raise OSError("the disk is gone")
        return Fragile(self)


def growing(x, cache):
    cache.append(1)
    return sharded(x)


for measure in (fb.compute_speed, fb.compute_compute, fb.benchmark):
    for count in (0, 2) if measure is not fb.compute_compute else (0,):
        copies = iter([1] * count)
        test_fail(measure, args=(growing, (x, Fragile())), contains="the disk is gone")
test_fail(lambda: fb.benchmark(sharded, x[: 4 * rank]), contains="empty batch")
test_fail(lambda: fb.compute_speed(sharded, x, steps=2 + rank), exc=RanksOutOfStep)

# What `benchmark` or a sweep would report as unavailable is so on every rank.
no_sensor = DeviceError("no sensor") if rank else None
with patch("fasterbench.probes.sensors._working_rapl", side_effect=no_sensor or (lambda _: None)):
    result = fb.benchmark(sharded, x, metrics=["speed", "energy"], steps=2)
assert "no sensor" in result.energy["cpu"].unavailable and result.speed["cpu"].p50_ms > 0
rows = fb.sweep_batch_sizes(
    sharded,
    lambda size: torch.empty(2 ** (60 * rank * (size == 2))).new_ones(size, 8),
    [2, 3],
    steps=2,
)
assert "out of memory" in rows[0]["unavailable"] and rows[1]["p50_ms"] > 0


# Inside a call, a rank raises at once, without waiting for the other.
def failing(error, x):
    if rank == 1:
        raise error
    assert dist.recv(torch.zeros(1), 1, side) == 1
    raise error


side = dist.new_group()
for error, raised in [(KeyError("k"), KeyError), (MemoryError("full"), RanksOutOfStep)]:
    job = partial(lambda model, error, x: failing(error, x), sharded, error)
    test_fail(fb.benchmark, args=(job, x), exc=raised)
    if rank == 1:
        dist.send(torch.zeros(1), 0, side)

# FSDP2 is refused if a field that is written has been renamed, or a tensor is in an unknown one.
fresh = fully_shard(Uneven(nn.Linear(8, 2)), mesh=mesh)
state = fresh._get_fsdp_state()
(group,) = getattr(state, "_fsdp_param_groups", None) or [state._fsdp_param_group]
fields, calls[:] = vars(group.fsdp_params[0]), []
with patch.dict(fields, gradient_in_a_new_field=torch.ones(3)):
    assert "gradient_in_a_new_field cannot be set aside" in fb.compute_speed(fresh, x).unavailable
with patch.dict(fields):
    fields["renamed"] = fields.pop("all_gather_outputs")
    assert "all_gather_outputs" in fb.compute_speed(fresh, x).unavailable
ignored = property(lambda self: [], lambda self, value: None)
with patch.object(type(group.fsdp_params[0]), "all_gather_outputs", ignored, create=True):
    assert "ignores what is written" in fb.compute_speed(fresh, x).unavailable
assert not calls and fb.compute_speed(fresh, x, steps=2).p50_ms > 0

# What cannot be restored is refused before the first call.
calls.clear()
flat = FullyShardedDataParallel(copy.deepcopy(net), device_id=torch.device("cpu"))
zero = ZeroRedundancyOptimizer(net.parameters(), torch.optim.Adam)
schedule = ScheduleGPipe(PipelineStage(net, rank, 2, torch.device("cpu")), 2)
compressed = nn.parallel.DistributedDataParallel(copy.deepcopy(net))
compressed.register_comm_hook(powerSGD_hook.PowerSGDState(None), powerSGD_hook.powerSGD_hook)
for model, cause in [
    (flat, "FSDP1"),
    (lambda x: (net(x), zero.step()), "ZeRO"),
    (schedule.step, "a pipeline"),
    (fb.TrainStep(compressed), "powerSGD_hook has state"),
]:
    test_fail(fb.benchmark, args=(model, x), contains=cause, exc=TypeError)
assert not calls and fb.compute_speed(compressed, x, steps=2).p50_ms > 0
dist.destroy_process_group()
print("ranks checked")
