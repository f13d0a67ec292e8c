__version__ = "0.4.0"

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

# The public names of each top-level module. A module is imported when one of its names is first
# used, so that the command line and saved results do not wait seconds for torch.
_NAMES = {
    "benchmark": "BenchmarkResult Caveat DeviceError Inputs Samples Unavailable benchmark",
    "budgets": "Budget",
    "capacity": "Capacity capacity",
    "compare": "ChildError Comparison InconclusiveError Member QualityChange RegressionError "
    "Source Speedup compare",
    "compute": "ComputeMetrics compute_compute register_op_cost",
    "core": "_measuring _on_device",
    "doctor": "Diagnosis doctor",
    "energy": "EnergyMetrics compute_energy compute_energy_multi",
    "explain": "Cause Explanation explain",
    "generation": "Generate GenerationMetrics benchmark_generation",
    "history": "History history load",
    "load_tests": "LoadMetrics load_test",
    "memory": "MemoryMetrics compute_memory compute_memory_multi largest_batch predict_memory",
    "planning": "Plan RunPrediction SpeedPrediction longest_context predict_speed",
    "plot": "SPECS create_radar_plot plot_latency plot_sweep",
    "profiling": "LayerDiff LayerProfiler diff_layers",
    "quality": "QualityMetrics",
    "report": "ComparisonReport Report ReportMetricDelta",
    "roofline": "HardwarePeaks RooflineAnalyzer RooflinePoint clear_peaks_cache measure_peaks",
    "size": "SizeMetrics compute_size get_model_size get_num_parameters",
    "speed": "SpeedMetrics compute_speed compute_speed_multi sweep_batch_sizes sweep_latency sweep_threads",
    "startup": "StartupMetrics compute_startup",
    "sweeps": "Sweep sweep",
    "training": "LoopMetrics TrainStep watch",
    "utils": "parse_metric_value",
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = [
    "BenchmarkResult",
    "Budget",
    "Capacity",
    "Cause",
    "Caveat",
    "Comparison",
    "ComparisonReport",
    "ComputeMetrics",
    "DeviceError",
    "Diagnosis",
    "EnergyMetrics",
    "Explanation",
    "Generate",
    "GenerationMetrics",
    "HardwarePeaks",
    "History",
    "InconclusiveError",
    "Inputs",
    "LayerDiff",
    "LayerProfiler",
    "LoadMetrics",
    "LoopMetrics",
    "Member",
    "MemoryMetrics",
    "Plan",
    "QualityMetrics",
    "RegressionError",
    "Report",
    "ReportMetricDelta",
    "RooflineAnalyzer",
    "RooflinePoint",
    "RunPrediction",
    "SPECS",
    "Samples",
    "SizeMetrics",
    "SpeedMetrics",
    "SpeedPrediction",
    "Speedup",
    "QualityChange",
    "Source",
    "ChildError",
    "StartupMetrics",
    "Sweep",
    "TrainStep",
    "Unavailable",
    "_measuring",
    "_on_device",
    "benchmark",
    "benchmark_generation",
    "capacity",
    "clear_peaks_cache",
    "compare",
    "compute_compute",
    "compute_energy",
    "compute_energy_multi",
    "compute_memory",
    "compute_memory_multi",
    "compute_size",
    "compute_speed",
    "compute_speed_multi",
    "compute_startup",
    "create_radar_plot",
    "diff_layers",
    "doctor",
    "explain",
    "get_model_size",
    "get_num_parameters",
    "history",
    "largest_batch",
    "load",
    "load_test",
    "longest_context",
    "measure_peaks",
    "parse_metric_value",
    "plot_latency",
    "plot_sweep",
    "predict_memory",
    "predict_speed",
    "register_op_cost",
    "sweep",
    "sweep_batch_sizes",
    "sweep_latency",
    "sweep_threads",
    "watch",
]


class _Package(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name in _MODULE_OF:
            return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        if name in _NAMES:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        # Python binds an imported module to its package. `benchmark` must stay the function.
        if not (name in _MODULE_OF and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *__all__})


sys.modules[__name__].__class__ = _Package

if TYPE_CHECKING:  # for editors and type checkers, which run none of the above
    from .benchmark import BenchmarkResult, Caveat, DeviceError, Inputs, Samples, Unavailable, benchmark
    from .budgets import Budget
    from .capacity import Capacity, capacity
    from .compare import (
        ChildError,
        Comparison,
        InconclusiveError,
        Member,
        QualityChange,
        RegressionError,
        Source,
        Speedup,
        compare,
    )
    from .compute import ComputeMetrics, compute_compute, register_op_cost
    from .core import _measuring, _on_device
    from .doctor import Diagnosis, doctor
    from .energy import EnergyMetrics, compute_energy, compute_energy_multi
    from .explain import Cause, Explanation, explain
    from .generation import Generate, GenerationMetrics, benchmark_generation
    from .history import History, history, load
    from .load_tests import LoadMetrics, load_test
    from .memory import MemoryMetrics, compute_memory, compute_memory_multi, largest_batch, predict_memory
    from .planning import Plan, RunPrediction, SpeedPrediction, longest_context, predict_speed
    from .plot import SPECS, create_radar_plot, plot_latency, plot_sweep
    from .profiling import LayerDiff, LayerProfiler, diff_layers
    from .quality import QualityMetrics
    from .report import ComparisonReport, Report, ReportMetricDelta
    from .roofline import HardwarePeaks, RooflineAnalyzer, RooflinePoint, clear_peaks_cache, measure_peaks
    from .size import SizeMetrics, compute_size, get_model_size, get_num_parameters
    from .speed import SpeedMetrics, compute_speed, compute_speed_multi, sweep_batch_sizes, sweep_latency, sweep_threads
    from .startup import StartupMetrics, compute_startup
    from .sweeps import Sweep, sweep
    from .training import LoopMetrics, TrainStep, watch
    from .utils import parse_metric_value
