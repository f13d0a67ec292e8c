__version__ = "0.2.0"

import signal as _signal
import sys as _sys

# The command spends its first seconds importing torch, below, where Ctrl-C would print a
# traceback. Until `cli.main` takes over, let it end the process in silence.
if _sys.orig_argv[1:3] == ["-m", "fasterbench"] or _sys.argv[0].endswith("/bin/fasterbench"):
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)

from .benchmark import benchmark
from .compute import ComputeMetrics, compute_compute
from .core import _measuring, _on_device
from .energy import EnergyMetrics, compute_energy, compute_energy_multi
from .instruments.rules import register_op_cost
from .profiling import LayerProfiler
from .roofline import HardwarePeaks, RooflineAnalyzer, RooflinePoint, clear_peaks_cache, measure_peaks
from .compare import Comparison, InconclusiveError, RegressionError, compare
from .plot import SPECS, create_radar_plot, plot_latency, plot_sweep
from .report import ComparisonReport, Report, ReportMetricDelta
from .generation import GenerationMetrics, benchmark_generation
from .memory import MemoryMetrics, compute_memory, compute_memory_multi
from .models import TrainStep
from .result import BenchmarkResult
from .size import SizeMetrics, compute_size, get_model_size, get_num_parameters
from .speed import SpeedMetrics, compute_speed, compute_speed_multi, sweep_batch_sizes, sweep_latency, sweep_threads
from .utils import parse_metric_value
from .inputs import Inputs

__all__ = [
    "BenchmarkResult",
    "Comparison",
    "ComparisonReport",
    "ComputeMetrics",
    "EnergyMetrics",
    "GenerationMetrics",
    "HardwarePeaks",
    "InconclusiveError",
    "Inputs",
    "LayerProfiler",
    "MemoryMetrics",
    "RegressionError",
    "Report",
    "ReportMetricDelta",
    "RooflineAnalyzer",
    "RooflinePoint",
    "SPECS",
    "SizeMetrics",
    "SpeedMetrics",
    "TrainStep",
    "_measuring",
    "_on_device",
    "benchmark",
    "benchmark_generation",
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
    "create_radar_plot",
    "get_model_size",
    "get_num_parameters",
    "measure_peaks",
    "parse_metric_value",
    "plot_latency",
    "plot_sweep",
    "register_op_cost",
    "sweep_batch_sizes",
    "sweep_latency",
    "sweep_threads",
]
