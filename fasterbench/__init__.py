__version__ = "0.3.0"

# Runtimes and metrics register themselves on import. Results list the metrics in this order.
# The latest runtime is asked first: torch takes any model, and `torch_files` any path.
from .runtimes.torch import runtime as _pytorch  # noqa: F401
from .runtimes.torch import generation as _pytorch_generation  # noqa: F401
from .runtimes.torch import files as _torch_files  # noqa: F401
from .runtimes.aot_inductor import runtime as _aot_inductor  # noqa: F401
from .runtimes.openvino import runtime as _openvino_runtime  # noqa: F401
from .runtimes.onnx import runtime as _onnx_runtime  # noqa: F401
from .size import SizeMetrics, compute_size, get_model_size, get_num_parameters
from .speed import SpeedMetrics, compute_speed, compute_speed_multi, sweep_batch_sizes, sweep_latency, sweep_threads
from .compute import ComputeMetrics, compute_compute, register_op_cost
from .memory import MemoryMetrics, compute_memory, compute_memory_multi, largest_batch, predict_memory
from .energy import EnergyMetrics, compute_energy, compute_energy_multi
from .startup import StartupMetrics, compute_startup
from .quality import QualityMetrics

from .benchmark import BenchmarkResult, Inputs, Samples, benchmark
from .budgets import Budget
from .compare import Comparison, InconclusiveError, RegressionError, compare
from .core import _measuring, _on_device
from .doctor import Diagnosis, doctor
from .generation import Generate, GenerationMetrics, benchmark_generation
from .history import History, history, load
from .plot import SPECS, create_radar_plot, plot_latency, plot_sweep
from .profiling import LayerDiff, LayerProfiler, diff_layers
from .report import ComparisonReport, Report, ReportMetricDelta
from .roofline import HardwarePeaks, RooflineAnalyzer, RooflinePoint, clear_peaks_cache, measure_peaks
from .sweeps import Sweep, sweep
from .training import LoopMetrics, TrainStep, watch
from .utils import parse_metric_value

__all__ = [
    "BenchmarkResult",
    "Budget",
    "Comparison",
    "ComparisonReport",
    "ComputeMetrics",
    "Diagnosis",
    "EnergyMetrics",
    "Generate",
    "GenerationMetrics",
    "HardwarePeaks",
    "History",
    "InconclusiveError",
    "Inputs",
    "LayerDiff",
    "LayerProfiler",
    "LoopMetrics",
    "MemoryMetrics",
    "QualityMetrics",
    "RegressionError",
    "Report",
    "ReportMetricDelta",
    "RooflineAnalyzer",
    "RooflinePoint",
    "SPECS",
    "Samples",
    "SizeMetrics",
    "SpeedMetrics",
    "StartupMetrics",
    "Sweep",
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
    "compute_startup",
    "create_radar_plot",
    "diff_layers",
    "doctor",
    "get_model_size",
    "get_num_parameters",
    "history",
    "largest_batch",
    "load",
    "measure_peaks",
    "parse_metric_value",
    "plot_latency",
    "plot_sweep",
    "predict_memory",
    "register_op_cost",
    "sweep",
    "sweep_batch_sizes",
    "sweep_latency",
    "sweep_threads",
    "watch",
]
