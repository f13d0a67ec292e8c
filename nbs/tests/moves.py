"""Moves between two devices, on the simulated one. Run as a script."""

import time
import warnings
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import patch

import simdev
import torch
from torch import nn
from untouched import ENTRY_POINTS, Unruly, changes

import fasterbench as fb

warnings.simplefilter("ignore")


class Spread(nn.Module):
    def __init__(self):
        super().__init__()
        self.here, self.there = nn.Linear(4, 4), nn.Linear(4, 4).to("sim")

    def forward(self, x):
        return self.there(self.here(x).to(self.there.weight.device))


def on_sim(seed, error):
    model = Unruly(seed, error).to("sim")
    model.offset = model.offset.to("sim")
    return model


# Each way round, spread, and interrupted. The simulated device has no energy sensor.
sample = (torch.randn(5, 4),)
for seed, (name, entry) in enumerate(ENTRY_POINTS.items()):
    for error in (None, KeyboardInterrupt()):
        cases = [(Unruly(seed, error), "sim"), (on_sim(seed, error), "cpu")]
        for model, device in [*cases, (Spread(), "sim"), (Spread(), None)][:: 2 if error else 1]:
            action = partial(entry, model, sample, device)
            changed, raised = changes(action, model, sample, (KeyboardInterrupt, ValueError))
            assert not changed, (name, device, changed)
            refusal = "spread over" if (name, device) == ("diff_layers", None) else "sensor"
            assert not isinstance(raised, ValueError) or refusal in str(raised), (name, raised)

# Inside, everything is on the device, and ties hold.
model = Unruly(0)
with fb._measuring(model, "sim"):
    assert all(map(simdev.on_sim, [*model.parameters(), *model.buffers(), model.offset]))
    assert model.first.weight is model.tied.weight and model.seen is model.first.seen

# TorchScript moves too, and a training step trains the copies.
linear = nn.Linear(4, 3)
has_torchscript = hasattr(torch.jit, "script")
scripted = [torch.jit.script(linear), torch.jit.trace(linear, sample)] if has_torchscript else []
for model in (*scripted, fb.TrainStep(linear)):
    macs = fb.compute_compute(model, sample).macs
    assert fb.compute_compute(model, sample, device="sim").macs == macs
    assert [p.device.type for p in model.parameters()] == [
        "cpu",
        "cpu",
    ] and linear.weight.grad is None

# A model on the CPU is also measured on the accelerator; one that cannot go there says why.
assert fb.compute_speed_multi(linear, sample, steps=2)["sim"].p50_ms > 0
int8 = torch.ao.quantization.quantize_dynamic(nn.Sequential(linear))
scripted = [torch.jit.script(int8)] if has_torchscript else []
for model in (int8, *scripted, lambda x: int8(x)):
    assert (
        "only on the CPU" in fb.compute_speed_multi(model, sample, devices="sim")["sim"].unavailable
    )
bias = torch.ones(3)
stuck = fb.TrainStep(linear, loss=lambda y: (y + bias).sum())
assert "does not run there" in fb.compute_speed_multi(stuck, sample, steps=2)["sim"].unavailable

# A target follows the model to the device, whatever holds it, and comes back as it was.
target = {"y": torch.ones(5, 3)}
aimed = fb.TrainStep(linear, loss=lambda y, t: (y * t["y"]).sum(), target=target)
assert fb.compute_speed(aimed, sample, device="sim", steps=2).p50_ms > 0
assert aimed.targets[0] is target and target["y"].is_cpu

# The doctor notices a device that is not waited for. Here a product is queued, and takes 20 ms.
doctor, queue = import_module("fasterbench.doctor"), []


def drain(*_):
    time.sleep(0.02 * len(queue))
    queue.clear()


class Result:
    def __getitem__(self, index):
        return SimpleNamespace(item=drain)


with patch.object(doctor, "_products", lambda x: queue.append(1) or Result()):
    for synchronize, outcome in [(drain, "passed"), (lambda *_: None, "failed")]:
        with patch.object(torch.sim, "synchronize", synchronize, create=True):
            check = doctor._run("synchronisation", torch.device("sim", 0))
        assert (check["outcome"], check["note"]) == (outcome, ""), check
print("moves checked")
