#!/usr/bin/env python3
"""Speed peer: the weak-form adversarial fit of docs/snapshots.md, as PyTorch users would write it.

Reads a snapshot table (time first, then coordinates), trains, and prints the median milliseconds
per iteration last. An iteration is --critic-steps ascents for every critic and one descent for the
drift, each on freshly simulated paths. With --test it also prints W1 at that table's times.
"""

import argparse
import itertools
import time

import numpy as np
import ot
import torch
from torch import nn

cli = argparse.ArgumentParser(description=__doc__)
cli.add_argument("table")
cli.add_argument("--test")
for name, default in {
    "sigma": 1.0,
    "dt": 0.01,
    "rate": 1e-4,
    "batch": 1200,
    "iterations": 10,
    "critic_steps": 5,
}.items():
    cli.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
a = cli.parse_args()
torch.manual_seed(0)


def read(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return {
        round(t / a.dt): torch.tensor(table[table[:, 0] == t, 1:]).float()
        for t in np.unique(table[:, 0])
    }


def network(sizes, wrap=lambda layer: layer):
    layers = [
        part for i, o in itertools.pairwise(sizes) for part in (wrap(nn.Linear(i, o)), nn.Tanh())
    ]
    return nn.Sequential(*layers[:-1])


seen = read(a.table)
dim = seen[0].shape[1]
drift = network([dim, 32, dim])
critics = {n: network([dim, 32, 32, 32, 1], nn.utils.spectral_norm) for n in seen if n}
descend = torch.optim.Adam(drift.parameters(), a.rate)
ascend = torch.optim.Adam(
    [p for f in critics.values() for p in f.parameters()], a.rate, maximize=True
)


def draw(x):
    return x[torch.randperm(len(x))[: a.batch]]


@torch.no_grad()
def simulate(x, steps):
    path = [x]
    for _ in range(steps):
        path.append(path[-1] + a.dt * drift(path[-1]) + a.sigma * a.dt**0.5 * torch.randn_like(x))
    return torch.stack(path)


def objective():
    path = simulate(draw(seen[0]), max(seen))
    total = 0
    for n, f in critics.items():
        x = path[: n + 1].clone().requires_grad_()
        (slope,) = torch.autograd.grad(f(x).sum(), x, create_graph=True)
        laplacian = sum(
            torch.autograd.grad(slope[..., i].sum(), x, create_graph=True)[0][..., i]
            for i in range(dim)
        )
        generator = ((drift(x.detach()) * slope).sum(-1) + a.sigma**2 / 2 * laplacian).mean(1)
        total = (
            total
            + f(draw(seen[n])).mean()
            - f(path[0]).mean()
            - torch.trapezoid(generator, dx=a.dt)
        )
    return total


times = []
for _ in range(a.iterations):
    began = time.perf_counter()
    for optimiser in [ascend] * a.critic_steps + [descend]:
        optimiser.zero_grad()
        objective().backward(inputs=optimiser.param_groups[0]["params"])
        optimiser.step()
    times.append(time.perf_counter() - began)

if a.test:
    truth = read(a.test)
    path = simulate(truth[0], max(truth))
    for n in sorted(truth)[1:]:
        cost = ot.dist(path[n].double().numpy(), truth[n].double().numpy(), "euclidean")
        print(f"time {n * a.dt:g}: W1 {ot.emd2([], [], cost, numItermax=10**7):.3f}")
print(f"{1e3 * np.median(times):.1f}")
