__version__ = "0.2.0"

from .benchmark import benchmark
from .compute import ComputeMetrics, compute_compute
from .core import _measuring, _on_device
from .energy import EnergyMetrics, compute_energy, compute_energy_multi
from .instruments.rules import register_op_cost
from .memory import MemoryMetrics, compute_memory, compute_memory_multi
from .models import TrainStep
from .result import BenchmarkResult
from .size import SizeMetrics, compute_size, get_model_size, get_num_parameters
from .speed import SpeedMetrics, compute_speed, compute_speed_multi
from .utils import parse_metric_value
from .workload import Inputs

__all__ = [
    "BenchmarkResult",
    "ComputeMetrics",
    "EnergyMetrics",
    "Inputs",
    "MemoryMetrics",
    "SizeMetrics",
    "SpeedMetrics",
    "TrainStep",
    "_measuring",
    "_on_device",
    "benchmark",
    "compute_compute",
    "compute_energy",
    "compute_energy_multi",
    "compute_memory",
    "compute_memory_multi",
    "compute_size",
    "compute_speed",
    "compute_speed_multi",
    "get_model_size",
    "get_num_parameters",
    "parse_metric_value",
    "register_op_cost",
]
