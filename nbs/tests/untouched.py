"""What "measuring changes nothing" means, checked without the library's own snapshots."""

import gc
import os
import random
import signal
import sys
import threading
import warnings
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import torch
from torch import nn

import fasterbench as fb
from fasterbench.probes.process import CallRaised
from fasterbench.workloads.callables import as_module

QUICK = {"warmup": 1, "steps": 2}
BRIEF = {"warmup": 0, "measure_secs": 0.01}


def inside(guard):
    def enter(model, sample, device):
        with guard(model, device) as module:
            module(*(tensor.detach().to(device or tensor.device, copy=True) for tensor in sample))

    return enter


def devices(device):
    return [device] if device else None


def roofline(model, sample, device):
    peaks = fb.HardwarePeaks(1e11, 1e10, 10, device or "cpu")
    fb.RooflineAnalyzer(model, sample, peaks).profile(device=peaks.device, **QUICK)


class Talker(nn.Module):
    """The least that can generate: each token is one call of `model`."""

    config = SimpleNamespace(is_encoder_decoder=True, get_text_config=lambda: None)

    def __init__(self, model):
        super().__init__()
        self.model, self.generation_config = as_module(model), SimpleNamespace()

    def generate(self, input_ids, stopping_criteria, **options):
        for _ in range(self.generation_config.max_new_tokens):
            self.model(input_ids.float())
            stopping_criteria[0](input_ids, None)
        return input_ids


def generation(model, sample, device):
    talker = Talker(getattr(model, "model", model))
    fb.benchmark_generation(
        talker, [[1, 2, 3, 4]] * 5, new_tokens=2, device=device or "cpu", max_time_s=0.01
    )


def startup(model, sample, device):
    """A process would take seconds, so it fails at once: the model is saved, then called here."""
    with patch("fasterbench.startup.start_process", side_effect=CallRaised("no process")):
        fb.compute_startup(model, sample, device=device)


def watch(model, sample, device):
    """What a loop does to its model is its own affair, so this one only measures."""
    with fb.watch(as_module(model)):
        fb.compute_compute(model, sample, device=device)


def longest_context(model, sample, device):
    def with_ids(input_ids):
        model(sample[0].clone())
        return input_ids + 1

    return fb.longest_context(with_ids, peak_mib=1e-4)


# Every public function that takes a model, as a function of (model, sample, device).
ENTRY_POINTS = {
    "_on_device": inside(fb._on_device),
    "_measuring": inside(fb._measuring),
    "compute_size": lambda m, x, d: fb.compute_size(m),
    "get_model_size": lambda m, x, d: fb.get_model_size(m),
    "get_num_parameters": lambda m, x, d: fb.get_num_parameters(m),
    "compute_compute": lambda m, x, d: fb.compute_compute(m, x, device=d),
    "compute_speed": lambda m, x, d: fb.compute_speed(m, x, device=d, **QUICK),
    "compute_speed_multi": lambda m, x, d: fb.compute_speed_multi(
        m, x, devices=devices(d), **QUICK
    ),
    "compute_memory": lambda m, x, d: fb.compute_memory(m, x, device=d),
    "compute_memory_multi": lambda m, x, d: fb.compute_memory_multi(m, x, devices=devices(d)),
    "predict_memory": lambda m, x, d: fb.predict_memory(m, x),
    "predict_speed": lambda m, x, d: fb.predict_speed(m, x, device="l4", autocast=torch.float16),
    "longest_context": longest_context,
    "largest_batch": lambda m, x, d: fb.largest_batch(m, x, peak_mib=1e-4),
    "compute_energy": lambda m, x, d: fb.compute_energy(m, x, device=d, **BRIEF),
    "compute_energy_multi": lambda m, x, d: fb.compute_energy_multi(
        m, x, devices=devices(d), **BRIEF
    ),
    "sweep": lambda m, x, d: fb.sweep(m, x, batch_size=[2, 3], threads=[1, 3], device=d, **QUICK),
    "sweep_threads": lambda m, x, d: fb.sweep_threads(m, x, [1, 3], **QUICK),
    "sweep_batch_sizes": lambda m, x, d: fb.sweep_batch_sizes(m, x, [2, 3], device=d, **QUICK),
    "sweep_latency": lambda m, x, d: fb.sweep_latency(m, [(3, 4)], device=d, **QUICK),
    "LayerProfiler": lambda m, x, d: fb.LayerProfiler(m, x).profile(device=d or "cpu", **QUICK),
    "diff_layers": lambda m, x, d: fb.diff_layers(m, m, x, device=d, max_time_s=0.01),
    "explain": lambda m, x, d: fb.explain(m, x, baseline=m, device=d, max_time_s=0.01),
    "load_test": lambda m, x, d: fb.load_test(m, x, rate=[0, 0], device=d, max_time_s=0.01),
    "capacity": lambda m, x, d: fb.capacity(
        m, x, budget=fb.Budget(p50_ms=1), workers=1, device=d, max_time_s=0.01
    ),
    "RooflineAnalyzer": roofline,
    "compare": lambda m, x, d: fb.compare(
        {"a": m, "b": m}, x, device=d, max_time_s=0.01, quality=callable
    ),
    "benchmark_generation": generation,
    "benchmark": lambda m, x, d: fb.benchmark(m, x, devices=devices(d), **QUICK),
    "compute_startup": startup,
    "watch": watch,
}


class Unruly(nn.Module):
    """Changes all that a forward pass can change, and may then raise `error`."""

    def __init__(self, seed, error=None):
        super().__init__()
        rng = random.Random(seed)
        self.first, self.tied = nn.Linear(4, 4), nn.Linear(4, 4)
        self.tied.weight = self.first.weight
        self.norms = nn.Sequential(nn.BatchNorm1d(4), nn.Dropout(), nn.BatchNorm1d(4))
        self.table = nn.Embedding(3, 4, max_norm=0.5)
        self.scale = nn.Parameter(torch.ones(4))
        self.register_buffer("seen", torch.zeros(()))
        self.register_buffer("last", torch.zeros(4), persistent=False)
        self.first.register_buffer("seen", self.seen)
        self.offset, self.calls, self.cache, self.error = torch.zeros(4), 0, {"keys": []}, error
        self.first.register_forward_hook(lambda module, args, output: None)
        for module in self.modules():
            module.training = rng.random() < 0.6
        for parameter in self.parameters():
            parameter.grad = torch.randn_like(parameter) if rng.random() < 0.5 else None
        self.tied.bias.requires_grad_(rng.random() < 0.5)

    def forward(self, x):
        self.scale.data.mul_(0.99)
        y = self.norms(self.tied(self.first(x.detach().mul_(2)))) * self.scale + self.offset.add_(1)
        y = y + self.table(torch.zeros(len(x), dtype=torch.long).to(x.device))
        self.seen += 1
        self.last, self.calls, self.output = y.detach()[0], self.calls + 1, y.detach()
        if self.calls < 3:
            self.cache["keys"].append(y.detach())
            self.register_buffer(f"extra{self.calls}", y.detach())
            self.tied.register_forward_pre_hook(lambda module, args: None)
            self.first.bias.register_hook(lambda grad: grad)
            torch.rand(1), np.random.rand(), random.random()
            torch.set_num_threads(torch.get_num_threads() % 2 + 1)
            torch.backends.cudnn.benchmark = True
            torch.set_float32_matmul_precision("high")
        if self.error:
            torch.set_grad_enabled(not torch.is_grad_enabled())
            raise self.error
        return y


def describe(value):
    if nn.parameter.is_lazy(value):
        return id(value), type(value)
    if isinstance(value, torch.Tensor):
        grad = describe(value.grad) if value.is_leaf else None
        place = id(value), value.device, value.untyped_storage()._cdata, value.data_ptr()
        autograd = value._version, value.requires_grad, grad, len(value._backward_hooks or ())
        return place, autograd, value.detach().cpu().tolist()
    if isinstance(value, dict):
        return id(value), [(key, describe(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return id(value), [describe(item) for item in value]
    return id(value), repr(value) if isinstance(value, set) else None


def state(model, sample):
    compiler = sys.modules.get("torch._dynamo")
    return {
        **{f"module {name}": (type(m), describe(vars(m))) for name, m in model.named_modules()},
        "state_dict": list(model.state_dict()),
        "sample": describe(sample),
        "generators": (
            torch.get_rng_state().tolist(),
            np.random.get_state()[1:3].__repr__(),
            random.getstate(),
        ),
        "threads": (torch.get_num_threads(), threading.active_count()),
        "grad mode": (torch.is_grad_enabled(), torch.is_inference_mode_enabled()),
        "flags": (torch.backends.cudnn.benchmark, torch.get_float32_matmul_precision()),
        "global hooks": (
            len(nn.modules.module._global_forward_pre_hooks),
            nn.Module._compiled_call_impl,
        ),
        "modes": (torch._C._len_torch_dispatch_stack(), torch.autograd._profiler_enabled()),
        "process": (signal.getsignal(signal.SIGINT), gc.isenabled(), os.fstat(2).st_ino),
        "compiler": compiler and (compiler.eval_frame._stance, compiler.config.recompile_limit),
    }


def changes(action, model, sample, expected=()):
    """The names of what differs after `action`, and the expected exception that it raised."""
    before, raised = state(model, sample), None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            action()
        except expected as error:
            raised = error
    after = state(model, sample)
    return [key for key in before if before[key] not in (None, after.get(key))], raised
