"""Measured training against an unmeasured twin. Run with torchrun and two ranks."""

import itertools
import warnings
from contextlib import nullcontext, suppress
from datetime import timedelta
from functools import partial

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import bf16_compress_hook
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module
from transformers import LlamaConfig, LlamaForCausalLM
from untouched import ENTRY_POINTS

import fasterbench as fb
from fasterbench.base.errors import Unavailable

warnings.simplefilter("ignore")
dist.init_process_group("gloo", timeout=timedelta(seconds=90))
mesh = init_device_mesh("cpu", (dist.get_world_size(),))
HALF = MixedPrecisionPolicy(torch.bfloat16, reduce_dtype=torch.float32)


def network():
    """Like a language model, it has parameters on the root as well as in a block."""
    block = nn.Sequential(nn.Linear(6, 8), nn.Dropout(0.1), nn.Linear(8, 6))
    return nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6), block, nn.Linear(6, 3))


def replicated(hook=None, **options):
    model = nn.parallel.DistributedDataParallel(network(), **options)
    if hook:
        model.register_comm_hook(None, hook)
    return model


def sharded(**options):
    model = network()
    model[1] = nn.LayerNorm(6)
    fully_shard(model[2], mesh=mesh, **options)
    return fully_shard(model, mesh=mesh, **options)


def split():
    return parallelize_module(network(), mesh, {"2.0": ColwiseParallel(), "2.2": RowwiseParallel()})


def llama():
    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(**sizes, num_hidden_layers=2, vocab_size=20))
    model.register_forward_pre_hook(lambda _, args: tuple(x.abs().long() for x in args))
    for layer in model.model.layers:
        fully_shard(layer, mesh=mesh, mp_policy=HALF)
    return fully_shard(model, mesh=mesh, mp_policy=HALF)


def accumulating(model, last):
    if hasattr(model, "set_requires_gradient_sync"):
        model.set_requires_gradient_sync(last)
        model.set_reshard_after_backward(last)
    return nullcontext() if last or not hasattr(model, "no_sync") else model.no_sync()


def loss_of(output):
    return getattr(output, "logits", output).float().square().mean()


def train(build, autocast, measure=lambda *_: None):
    """Three steps of two micro-batches. `measure` is called between any two of the calls."""
    torch.manual_seed(0)
    model = build()
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.1, foreach=False)
    torch.manual_seed(dist.get_rank() * (build is not split))
    for _ in range(3):
        for last in (False, True):
            with accumulating(model, last):
                with torch.autocast("cpu", enabled=autocast):
                    measure(model, optimizer)
                    loss = loss_of(model(torch.randn(5, 4)))
                measure(model, optimizer)
                loss.backward()
        measure(model, optimizer)
        optimizer.step()
        optimizer.zero_grad(set_to_none=not autocast)
    local = [t.to_local() if hasattr(t, "to_local") else t for t in model.state_dict().values()]
    return [*local, loss]


def as_step(model, optimizer):
    return fb.TrainStep(model, loss=loss_of, optimizer=partial(torch.optim.AdamW, foreach=False))


def as_own_step(model, optimizer):
    @torch.enable_grad()
    def step(x):
        loss_of(model(x)).backward()
        optimizer.step()
        optimizer.zero_grad()

    return step


def check(build, jobs, autocast=False):
    """Spread `jobs` over the 15 points of a run."""
    points = iter([jobs[point::15] for point in range(15)])

    def measure(model, optimizer):
        for name, form in next(points):
            if name == "benchmark_generation" and build is llama:
                fb.benchmark_generation(model, [1, 2], new_tokens=2, max_time_s=0.01)
            elif name in ("largest_batch", "longest_context", "explain", "load_test", "capacity"):
                with suppress(ValueError, Unavailable):  # they refuse a model that is on ranks
                    ENTRY_POINTS[name](form(model, optimizer), (torch.ones(5, 4),), None)
            else:
                subject = model if name == "benchmark_generation" else form(model, optimizer)
                ENTRY_POINTS[name](subject, (torch.ones(5, 4),), None)

    for ours, twins in zip(train(build, autocast, measure), train(build, autocast), strict=True):
        assert ours.equal(twins), build


forms = [as_step, lambda model, optimizer: model, as_own_step]
quick = [name for name in ENTRY_POINTS if "energy" not in name and name != "benchmark"]
every = [*zip(ENTRY_POINTS, itertools.cycle(forms[:2])), *zip(quick, itertools.cycle(forms[::-1]))]
some = [("compute_speed", as_step)] * 15 + [*zip(quick[:15], itertools.cycle(forms[1:]))]
for build in (replicated, split, llama):
    check(build, every)
check(replicated, some, autocast=True)
check(split, some, autocast=True)
for build in [
    partial(replicated, gradient_as_bucket_view=True, find_unused_parameters=True),
    partial(replicated, hook=bf16_compress_hook),
    sharded,
    partial(sharded, reshard_after_forward=False, mp_policy=HALF),
]:
    check(build, some)

# One block of a sharded model shares its state with the rest.
block = train(sharded, False, lambda m, _: fb.compute_compute(fb.TrainStep(m[2]), torch.ones(2, 6)))
assert all(map(torch.equal, block, train(sharded, False)))
dist.destroy_process_group()
print("ranks checked")
