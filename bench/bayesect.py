"""Runs git-bayesect's own search on the simulated histories of bisect.mjs. It needs numpy and scipy."""

import json
import random
import sys
import warnings

sys.path.insert(0, sys.argv[1])
from git_bayesect import Bisector

MOST_RUNS = 2000  # Far above any median, so it only saves time.
warnings.simplefilter("ignore")  # It takes the logarithm of 0.
searches, size, build_cost = map(int, sys.argv[2:5])
after, before, confidence = map(float, sys.argv[5:8])


def search(seed):
    # Its commits are counted from the newest, and end with the good one.
    culprit, draws = size - 1 - seed % size, random.Random(seed)
    bisector, built, builds, runs = Bisector([1.0] * (size + 1)), None, 0, 0
    while bisector.distribution.max() < confidence and runs < MOST_RUNS:
        commit = bisector.select()
        builds, built, runs = builds + (commit != built), commit, runs + 1
        bisector.record(commit, draws.random() < (after if commit <= culprit else before))
    right = int(bisector.distribution.argmax()) == culprit
    return {"builds": builds, "cost": builds * build_cost + runs, "right": right}


print(json.dumps([search(seed) for seed in range(searches)]))
