"""One rank's predicted memory against its measured memory. Run with torchrun and two ranks."""

from datetime import timedelta
from functools import partial

import torch
import torch.distributed as dist
from fastcore.test import test_close
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard

import fasterbench as fb


def build():
    """Its rows do not divide by two, so the shards are padded."""
    blocks = [nn.Sequential(nn.Linear(255, 1023), nn.GELU(), nn.Linear(1023, 255)) for _ in "abc"]
    return nn.Sequential(*blocks)


adamw = partial(fb.TrainStep, optimizer=torch.optim.AdamW)
cases = [(lambda model: model, 4), (adamw, 4), (adamw, 1024), (fb.TrainStep, 4)]
cases = [(*case, None) for case in cases]
cases += [(adamw, rows, torch.bfloat16) for rows in (4, 64)]
cases += [(partial(adamw, accumulate=3), 16, torch.bfloat16)]
predicted = [
    fb.predict_memory(use(build()), torch.ones(rows, 255), world_size=2, param_dtype=dtype)
    for use, rows, dtype in cases
]

in_float32 = fb.predict_memory(adamw(build()), torch.ones(64, 255), world_size=2)
assert in_float32.peak_mib > predicted[-2].peak_mib + 1.5  # more than is allowed for below

dist.init_process_group("gloo", timeout=timedelta(seconds=90))
mesh = init_device_mesh("cpu", (2,))
torch.backends.mkldnn.enabled = False  # its workspace for bfloat16 differs from one CPU to the next
for (use, rows, dtype), prediction in zip(cases, predicted, strict=True):
    model = build()
    for module in (*model, model):
        fully_shard(module, mesh=mesh, mp_policy=MixedPrecisionPolicy(dtype))
    # Gloo's thread can hold a buffer a little longer, which only ever adds to the peak.
    # On a busy machine that happens in most calls.
    # With mixed precision it nearly always does, so there one gathered block is allowed for.
    allowed_mib = prediction.peak_mib / 100 + (2 * 2 * 255 * 1023 / 2**20 if dtype else 0)
    for _ in range(60):
        measured = fb.compute_memory(use(model), torch.ones(rows, 255))
        if measured.peak_mib < prediction.peak_mib + allowed_mib:  # the same on both ranks
            break
    assert 0.99 * prediction.peak_mib < measured.peak_mib < prediction.peak_mib + allowed_mib
    test_close(prediction.at_peak["optimizer"], measured.at_peak["optimizer"], eps=0.05)
dist.destroy_process_group()
print("ranks checked")
