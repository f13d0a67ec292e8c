"""Ctrl-C at chosen points of a measurement, then a crash. Run as a script."""

import itertools
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import torch
import torch._dynamo
from untouched import ENTRY_POINTS, Unruly, changes

import fasterbench as fb


def run_and_interrupt(action, wanted=None):
    """Send SIGINT as the function at `wanted` starts or returns. Return the points passed."""
    passed = {}

    def at_each_point(frame, event, _):
        home = frame.f_globals.get("__name__", "")
        ours = home.startswith(("fasterbench", "contextlib", "torch.utils._python_dispatch"))
        if ours and event in ("call", "return"):
            caller = frame.f_back
            point = frame.f_code, event, caller.f_code, caller.f_lineno
            passed[point] = None
            if point == wanted:
                sys.setprofile(None)
                sent.append(point)
                signal.raise_signal(signal.SIGINT)

    sys.setprofile(at_each_point)
    try:
        action()
    finally:
        sys.setprofile(None)
    return list(passed)


def is_delicate(point):
    code, _, caller, _ = point
    names = "__enter__", "__exit__", "enter_context", "restore", "close"
    return code.co_name in names or caller.co_name in names


def leftovers(action, model, sample):
    """What an interrupted `action` changed, and the interrupt that it raised."""
    changed, raised = changes(action, model, sample, KeyboardInterrupt)
    with ThreadPoolExecutor(1) as pool:  # another thread can take its turn
        pool.submit(fb.compute_size, torch.nn.ReLU()).result(20)
    return changed, raised


def interrupt_callback(action, skipped):
    """Send SIGINT in a callback from the C++ code of an embedding. Return whether one came."""
    callbacks = []

    def at_each_call(frame, event, _):
        if event == "call" and frame.f_back.f_code is torch.nn.functional.embedding.__code__:
            callbacks.append(frame.f_code)
            if len(callbacks) > skipped:
                sys.setprofile(None)
                signal.raise_signal(signal.SIGINT)

    sys.setprofile(at_each_call)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    assert len(callbacks) <= skipped, "the interrupt was lost"
    return False


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    model, sample, sent = Unruly(0), (torch.randn(5, 4),), []
    step = fb.TrainStep(model, optimizer=torch.optim.SGD)
    for name, subject in [("compute_memory", model), ("LayerProfiler", step), ("_measuring", step)]:
        action = partial(ENTRY_POINTS[name], subject, sample, None)
        action()
        points = run_and_interrupt(action)
        for point in [*filter(is_delicate, points), *points[::25]]:
            count = len(sent)
            changed, raised = leftovers(partial(run_and_interrupt, action, point), model, sample)
            assert not changed and bool(raised) == (len(sent) > count), (name, point, changed)
    assert len(sent) > 300, len(sent)
    # Some of torch's C++ calls back into Python where an exception would abort the process.
    table = fb.TrainStep(torch.nn.Embedding(8, 4))
    predict = partial(fb.predict_memory, table, torch.ones(2, dtype=torch.long))
    predict()
    assert next(n for n in itertools.count() if not interrupt_callback(predict, n)) > 2
    print("interrupts checked", flush=True)
    fb.compute_memory(lambda: os.write(2, b"last words") and os._exit(9), (), warmup=0)
