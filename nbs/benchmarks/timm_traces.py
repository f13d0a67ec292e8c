"""The predicted work and memory of timm's models, as its own benchmark runs them."""

import pickle
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import timm
import torch

from fasterbench import TrainStep
from fasterbench.runtimes.records import Setup, Step
from fasterbench.runtimes.registry import runtime_for
from fasterbench.workloads.inputs import Inputs

KEPT = Path.home() / ".cache" / "fasterbench-timm-traces"


class Case(NamedTuple):
    model: str
    image_size: int
    batch_size: int
    trains: bool = False
    half_norms: bool = False


class Traced(NamedTuple):
    steps: list[Step]
    weight_bytes: int
    peak_bytes: int
    has_norms: bool  # whether `half_norms` changes the model


def workload_and_sample(case):
    # Training was timed on torch 1.12, which had no fused attention.
    timm.layers.set_fused_attn(not case.trains)
    with torch.device("meta"):
        model = timm.create_model(case.model)
        images = torch.empty(case.batch_size, 3, case.image_size, case.image_size)
    # This is what `timm.layers.set_fast_norm` does, which some models cannot be built under.
    norms = [module for module in model.modules() if hasattr(module, "_fast_norm")]
    for norm in norms:
        norm._fast_norm = case.half_norms
    if case.trains:
        labels = torch.zeros(case.batch_size, dtype=torch.long)
        model = TrainStep(model, loss=cross_entropy, target=labels)
    return model, images, bool(norms)


def cross_entropy(output, labels):
    logits = output[0] if isinstance(output, tuple) else output
    return torch.nn.functional.cross_entropy(logits, labels)


def trace(case):
    "What is predicted of `case`, or why nothing is."
    path = KEPT / "-".join(map(str, case))
    if not path.exists():
        warnings.simplefilter("ignore")
        torch.set_num_threads(1)
        try:
            model, images, has_norms = workload_and_sample(case)
            setup = Setup(torch.device("cuda"), autocast=torch.float16)
            memory, _, steps = runtime_for(model).predicted(Inputs((images,)), setup, None, True)
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        steps = [Step([cost._replace(layer=None) for cost in costs], n) for costs, n in steps]
        peak_bytes = memory.resident_bytes + memory.peak_bytes
        path.write_bytes(pickle.dumps(Traced(steps, memory.weight_bytes, peak_bytes, has_norms)))
    return pickle.loads(path.read_bytes())


def traces(cases):
    "The `trace` of each of `cases`, by case. Those from an earlier run are read from `KEPT`."
    KEPT.mkdir(parents=True, exist_ok=True)
    cases = sorted(set(cases))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return dict(zip(cases, pool.map(trace, cases, chunksize=4), strict=True))
