__version__ = "0.2.0"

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
from .memory import MemoryMetrics, compute_memory, compute_memory_multi
from .models import TrainStep
from .result import BenchmarkResult
from .size import SizeMetrics, compute_size, get_model_size, get_num_parameters
from .speed import SpeedMetrics, compute_speed, compute_speed_multi, sweep_batch_sizes, sweep_latency, sweep_threads
from .utils import parse_metric_value
from .workload import Inputs

__all__ = [
    "BenchmarkResult",
    "Comparison",
    "ComparisonReport",
    "ComputeMetrics",
    "EnergyMetrics",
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
