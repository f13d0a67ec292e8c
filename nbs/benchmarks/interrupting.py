"""Send Ctrl-C to measurements at random moments. Prints: sent, raised, left something changed."""

import random
import signal
import sys
import warnings
from functools import partial

import torch
from setting import seconds

sys.path.append("../tests")
from interrupts import leftovers
from untouched import ENTRY_POINTS, Unruly

import fasterbench as fb


def interrupted(action, after_s):
    try:
        signal.setitimer(signal.ITIMER_REAL, after_s)
        action()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def send(*_):
    sent.append(None)
    signal.raise_signal(signal.SIGINT)


warnings.simplefilter("ignore")
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, send)
model, sample, chance = Unruly(0), (torch.randn(5, 4),), random.Random(0)
subjects = model, fb.TrainStep(model, optimizer=torch.optim.SGD)
actions = [
    partial(entry, subject, sample, None) for entry in ENTRY_POINTS.values() for subject in subjects
]
lengths = {action: min(seconds(action), seconds(action)) for action in actions}
sent, raised, changed = [], 0, 0
while len(sent) < int(sys.argv[1]):
    (action,) = chance.choices(actions, [1 / lengths[action] for action in actions])
    moment_s = chance.uniform(1e-6, lengths[action])
    left, error = leftovers(partial(interrupted, action, moment_s), model, sample)
    raised, changed = raised + bool(error), changed + bool(left)
print(len(sent), raised, changed)
