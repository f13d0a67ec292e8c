"""What the benchmarks share: their conditions, their models and a fair way to time peers."""

import platform
import random
import statistics
import subprocess
import sys
import time
from importlib.metadata import version

import torch

import fasterbench
from fasterbench.display.documents import Document, Shown, Table
from fasterbench.runtimes.environment import hardware_name
from fasterbench.timing.machine import available_cores


def conditions(*packages):
    cpu = hardware_name(torch.device("cpu"))
    print(f"{cpu}, {available_cores()} cores, {torch.get_num_threads()} threads, no GPU used")
    versions = [f"fasterbench {fasterbench.__version__}"]
    versions += [f"{name} {version(name)}" for name in ("torch", *packages)]
    print(f"Python {platform.python_version()},", ", ".join(versions))


def table(headers, rows, align="l"):
    return Shown(Document(tables=[Table(headers, [[*map(str, row)] for row in rows], align)]))


def vision_models():
    import timm
    import torchvision

    torch.manual_seed(0)
    return {
        "ResNet-18": torchvision.models.resnet18().eval(),
        "MobileNetV3-Small": torchvision.models.mobilenet_v3_small().eval(),
        "ViT-Tiny": timm.create_model("vit_tiny_patch16_224").eval(),
    }


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def ratios_to_first(readings, rounds):
    """Take each reading once a round, in random order: the median ratio to the first."""
    order, taken = list(readings), []
    shuffle = random.Random(0).shuffle
    for _ in range(rounds + 1):
        shuffle(order)
        taken.append({name: readings[name]() for name in order})
    first = next(iter(readings))
    return {name: statistics.median(r[name] / r[first] for r in taken[1:]) for name in readings}


def in_fresh_process(code):
    """The numbers that `code` prints."""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return [float(word) for word in run.stdout.split()]
