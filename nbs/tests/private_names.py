"""Each private name of torch is removed, and then broken, while the entry points run.

Run as a script. With `all`, every kind of model meets every name that it uses, in both ways.
Otherwise only the first kind does, and the entry points meet the two ways in turn.

Deleting a name from torch would break torch itself, which a release that renames it does not. So
each `private` module is imported with its lookups sent through `look_up`.
"""

import ast
import copy
import gc
import os
import sys
import warnings
from contextlib import nullcontext
from functools import partial
from importlib.machinery import PathFinder, SourceFileLoader
from types import ModuleType
from unittest.mock import patch

import torch
import torch._dynamo
import torch.distributed as dist
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard

used, faults = set(), {}


def note(name):
    used.add(name)
    if name in faults:
        raise faults[name](f"{name} is gone")


def look_up(owner, name, *default):
    "`getattr`, which fails if the name is private, or its owner is, and it is among the `faults`."
    home = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__
    in_private_home = home.startswith("torch") and "._" in home
    try:
        if (name.startswith("_") or in_private_home) and not name.endswith("__"):
            note(f"{home if isinstance(owner, ModuleType) else ''}.{name}")
    except AttributeError:
        if not default:
            raise
        return default[0]
    return getattr(owner, name, *default)


def has(owner, name):
    return look_up(owner, name, has) is not has


class Rerouting(ast.NodeTransformer):
    def visit_Attribute(self, node):
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load) or ast.unparse(node.value) in ("self", "sys"):
            return node
        return ast.Call(ast.Name("getattr", ast.Load()), [node.value, ast.Constant(node.attr)], [])

    def visit_ImportFrom(self, node):
        if "._" not in node.module:
            return node
        return [*(ast.parse(f"note('{node.module}.{a.name}')").body[0] for a in node.names), node]


class Loader(SourceFileLoader):
    def exec_module(self, module):
        tree = ast.fix_missing_locations(Rerouting().visit(ast.parse(self.get_source(self.name))))
        vars(module).update(getattr=look_up, hasattr=has, note=note)
        exec(compile(tree, self.path, "exec"), vars(module))


class Finder:
    @staticmethod
    def find_spec(name, path, target=None):
        if name.startswith("fasterbench.") and "private" in name.split("."):
            spec = PathFinder.find_spec(name, path)
            spec.loader = Loader(name, spec.origin)
            return spec


sys.meta_path.insert(0, Finder)
from untouched import ENTRY_POINTS, QUICK, state  # noqa: E402

import fasterbench as fb  # noqa: E402
from fasterbench.base.errors import Unavailable  # noqa: E402
from fasterbench.probes.sensors import Estimate, Rapl  # noqa: E402

warnings.simplefilter("ignore")
torch.set_num_threads(1)
for sensor in (Estimate, Rapl):
    sensor.shortest_s = sensor.advised_s = 0.005
os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"


def network():
    return nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Sequential(nn.Linear(4, 2)))


def spread(wrap):
    if not dist.is_initialized():
        dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    return fb.TrainStep(wrap(network()))


class Breaking(nn.Linear):
    def forward(self, x):
        x = super().forward(x)
        torch._dynamo.graph_break()
        return x.relu()


SUBJECTS = {
    "plain": network,
    "step": lambda: fb.TrainStep(network(), optimizer=torch.optim.SGD),
    "compiled": lambda: torch.compile(Breaking(4, 4), backend="aot_eager"),
    "replicated": partial(spread, nn.parallel.DistributedDataParallel),
    "sharded": lambda: spread(lambda m: fully_shard(m, mesh=init_device_mesh("cpu", (1,)))),
}


def watched_loop(model, sample, device):
    "The loop must train to its end, watched or not."
    trained = network()
    optimizer, twin = torch.optim.SGD(trained.parameters()), copy.deepcopy(trained)
    with torch.random.fork_rng([]), fb.watch(trained, peak_flops=1e9) as loop:
        for batch in torch.utils.data.DataLoader(sample * 3, None):
            trained(batch).square().sum().backward()
            optimizer.step()
    assert not trained[2][0].bias.equal(twin[2][0].bias)
    return loop.result


def with_own_seed(entry):
    def call(*args):
        with torch.random.fork_rng([]):
            return entry(*args)

    return call


ENTRIES = ENTRY_POINTS | {
    "operators": lambda m, x, d: fb.LayerProfiler(m, x).operators(**QUICK),
    "graph_breaks": lambda m, x, d: fb.LayerProfiler(m, x).graph_breaks(),
    "for CUDA": lambda m, x, d: fb.predict_memory(m, x, device="cuda"),
    "for ranks": lambda m, x, d: fb.predict_memory(m, x, world_size=2),
    "a loop": with_own_seed(watched_loop),
}
EXACT = {
    fb.SizeMetrics: "num_params",
    fb.ComputeMetrics: "macs",
    fb.MemoryMetrics: "peak_mib",
    fb.LoopMetrics: "macs",
}


def figures(result):
    "The figures of `result` that are the same on every run, or `None` where it says why not."
    if isinstance(result, fb.BenchmarkResult):
        parts = [result.size, result.compute, result.memory["cpu"], result.speed["cpu"]]
        return [figure for part in parts for figure in figures(part)]
    if getattr(result, "unavailable", None):
        return [None]
    if isinstance(result, fb.SpeedMetrics):
        return [result.p50_ms > 0]
    if type(result) in EXACT:
        is_partial = any(caveat.code == "lower_bound" for caveat in result.caveats)
        return [None if is_partial else getattr(result, EXACT[type(result)])]
    return [result] if isinstance(result, int) else [True]


def values(model, sample, with_versions):
    if with_versions and not dist.is_initialized():
        return state(model, sample)
    named = model.state_dict().items()
    return {key: (t.to_local() if hasattr(t, "to_local") else t).tolist() for key, t in named}


def attempt(entry, model, fault, with_versions=True):
    "The figures of one entry point, or `None` if it was refused. The model must be as it was."
    sample = (torch.ones(5, 4),)
    before = values(model, sample, with_versions)
    try:
        with fault:
            found = figures(ENTRIES[entry](model, sample, None))
    except Unavailable:
        found = None
    after = values(model, sample, with_versions)
    assert before == after, f"changed: {[key for key in before if before[key] != after.get(key)]}"
    return found


# Without these the guard still restores every value, and warns that the versions stay raised.
OF_VERSIONS = "._version", "._unsafe_set_version_counter", "torch._C._autograd"
ALWAYS = {"compute_size", "compute_speed", "compute_energy", "compare", "sweep", "benchmark"}


def check(kind, model, name, error, expected):
    "With `name` gone, each entry point in `expected` gives the right figures, or none."
    for entry, right in expected.items():
        fault = patch.dict(faults, {name: error})
        try:
            found = attempt(entry, model, fault, not name.endswith(OF_VERSIONS))
            for got, wanted in zip(found or (), right or (), strict=False):
                assert got in (None, wanted), f"{found} in place of {right}"
            if kind == "plain" and entry in ALWAYS:
                assert found and found[0] and found[-1], "size and latency need no private name"
            if kind == "plain" and name in of_compiler and entry not in OF_COMPILER:
                assert found == right, "an eager model needs nothing of the compiler"
        except Exception as problem:
            problems.append(problem)
            print(f"{kind}, {entry}, {name}, {error.__name__}: {problem!r}"[:300])


OF_COMPILER = {"graph_breaks", "a loop", "watch"}  # the entry points that are about it
tried, problems = set(), []
for kind, build in SUBJECTS.items():
    model, expected = build(), {}
    if kind == "compiled":  # the compiler starts a thread of its own
        model(torch.ones(5, 4))
    gc.freeze()  # so that a collection does not walk through all of torch
    for entry in ENTRIES:
        if entry == "benchmark_generation" and kind != "plain":
            continue
        attempt(entry, model, nullcontext())  # whatever is looked up only once
        used.clear()
        right = attempt(entry, model, nullcontext())
        for name in used:  # an entry point that never looks a name up cannot miss it
            expected.setdefault(name, {})[entry] = right
    of_compiler = {name for name in expected if name.startswith("torch._dynamo")}
    for name in sorted(expected.keys() if "all" in sys.argv else expected.keys() - tried):
        pairs = list(expected[name].items())
        for place, error in enumerate([AttributeError, RuntimeError]):
            in_turn = pairs if "all" in sys.argv or len(pairs) < 4 else pairs[place::2]
            check(kind, model, name, error, dict(in_turn))
    tried |= expected.keys()

print(f"{len(tried)} names, {len(problems)} problems")
