"""Kineto, and what torch's recorders print. It needs a process of its own, and its main thread."""

import os
import signal
import sys
import warnings
from unittest.mock import patch

import torch
from fastcore.test import test_eq, test_fail

import fasterbench as fb
from fasterbench.runtimes.torch.allocator import record_allocations, usage_of
from fasterbench.runtimes.torch.profiler import kineto, record_events

cpu, layer, outputs = torch.device("cpu"), torch.nn.Linear(4, 4), {}
layer.register_forward_hook(lambda module, args, output: outputs.update(last=output))


@torch.enable_grad()
def step(x):
    "It frees blocks that are older than any recording."
    layer.zero_grad()
    layer(x).sum().backward()
    layer.weight.data = layer.weight.data - layer.weight.grad
    os.write(2, b"the model's own\n")


for sample in (torch.ones(4), fb.Samples(torch.ones(2, 4))):
    assert fb.compute_memory(step, sample).peak_mib > 0
    assert fb.LayerProfiler(step, sample).operators(warmup=1, steps=1)


def temporary():
    return torch.empty(1 << 20, dtype=torch.uint8).numel()


def names(events):
    return sorted(event.name for event in events)


def product():
    torch.nn.functional.linear(torch.ones(2, 2), torch.ones(2, 2)).relu()


# Beside a profiler of the user's, only the older recorder may run, and theirs keeps its events.
with kineto() as users:
    assert "KINETO_LOG_LEVEL" not in os.environ
    torch.ones(2).sin()
    test_eq(usage_of(record_allocations(temporary, cpu)).peak_bytes, 1 << 20)
    test_fail(record_allocations, args=(temporary, torch.device("xpu")), contains="is running")
    test_fail(record_events, args=(product,), contains="another profiler is running")
    torch.ones(2).cos()
assert {"aten::sin", "aten::cos"} <= set(names(users.function_events))

# A profiler that is warming up has claimed Kineto too. The older recorder agrees with Kineto.
expected, traces = names(record_events(product)), []
schedule = torch.profiler.schedule(wait=0, warmup=1, active=1, repeat=1)
with torch.profiler.profile(schedule=schedule, on_trace_ready=traces.append) as users:
    with patch("torch.autograd.profiler.profile", side_effect=AssertionError("Kineto was started")):
        test_eq(usage_of(record_allocations(temporary, cpu)).peak_bytes, 1 << 20)
        test_eq(names(record_events(product)), expected)
    users.step()
    torch.ones(2).sin()
assert "aten::sin" in names(traces[0].events())

# With no profiler of the user's, the deprecated recorder is not used.
with patch.object(torch._C._autograd, "_enable_profiler_legacy", side_effect=AssertionError):
    test_eq(usage_of(record_allocations(temporary, cpu)).peak_bytes, 1 << 20)
    test_eq(names(record_events(product)), expected)
assert not torch.autograd._profiler_enabled()

# A fork of a process that has used Kineto can measure, and exits with its own code.
torch.set_num_threads(1)
warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads, from Python 3.12
if (pid := os.fork()) == 0:
    signal.alarm(60)
    sys.exit(7 if usage_of(record_allocations(temporary, cpu)).peak_bytes == 1 << 20 else 1)
test_eq(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), 7)
