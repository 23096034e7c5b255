#!/usr/bin/env python3
"""Speed peer: one training step of the jump ODE of docs/paths.md, compiled by JAX on the CPU.

Forward pass, backward pass and Adam over 100 Euler steps, with output feedback and without
dropout or signatures. With --inputs the observations cause jumps, computed for observed rows only.
Prints the median milliseconds per step last.
"""

import argparse
import time

import jax
import jax.numpy as jnp
import numpy as np
import optax

cli = argparse.ArgumentParser(description=__doc__)
for name, default in {
    "dim": 4,
    "latent": 400,
    "width": 200,
    "batch": 200,
    "steps": 100,
    "repeats": 8,
}.items():
    cli.add_argument(f"--{name}", type=int, default=default)
cli.add_argument(
    "--inputs", action="store_true", help="feed observations in (p = 1); default p = 0"
)
a = cli.parse_args()
rng = np.random.default_rng(0)
DT = 0.025


def new_mlp(n_in, n_out):
    def glorot(i, o):
        return jnp.asarray(rng.uniform(-1, 1, (i, o)) * np.sqrt(6 / (i + o)), jnp.float32)

    return glorot(n_in, a.width), jnp.zeros(a.width), glorot(a.width, n_out), jnp.zeros(n_out)


def mlp(w, *parts):
    return jnp.tanh(jnp.concatenate(parts, 1) @ w[0] + w[1]) @ w[2] + w[3]


def loss(w, x0, rows, values, weights):
    def readout(h):
        return h[:, : a.dim] + mlp(w["readout"], jnp.tanh(h))

    def distance(u, v):
        return jnp.sqrt(((u - v) ** 2).sum(1) + 1e-10)

    def step(state, now):
        h, y, last, tau = state
        t, row, x, weight = now
        h = h + DT * mlp(w["field"], jnp.tanh(last), jnp.tanh(h), tau, t - tau, jnp.tanh(y))
        y = readout(h)
        before = after = y.at[row].get(mode="clip")
        if a.inputs:
            jumped = mlp(w["jump"], x, h.at[row].get(mode="clip"))
            after = readout(jumped)
            h, y, last, tau = (
                old.at[row].set(new, mode="drop")
                for old, new in ((h, jumped), (y, after), (last, x), (tau, t + DT))
            )
        return (h, y, last, tau), (weight * (distance(x, before) + distance(x, after)) ** 2).sum()

    h = mlp(w["jump"], x0, jnp.zeros((a.batch, a.latent)))
    start = h, readout(h), x0, jnp.zeros((a.batch, 1))
    return (
        jax.lax.scan(step, start, (DT * jnp.arange(a.steps), rows, values, weights))[1].sum()
        / a.batch
    )


seen = rng.random((a.steps, a.batch)) < 0.1
room = seen.sum(1).max()
rows = np.full((a.steps, room), a.batch)  # out of range marks an unused slot
weights = np.zeros((a.steps, room), np.float32)
for k in range(a.steps):
    (index,) = seen[k].nonzero()
    rows[k, : len(index)] = index
    weights[k, : len(index)] = 1 / seen.sum(0)[index]
batch = [
    jnp.asarray(v)
    for v in (
        rng.normal(size=(a.batch, a.dim)),
        rows,
        rng.normal(size=(a.steps, room, a.dim)),
        weights,
    )
]

w = {
    "field": new_mlp(2 * a.dim + a.latent + 2, a.latent),
    "jump": new_mlp(a.dim + a.latent, a.latent),
    "readout": new_mlp(a.latent, a.dim),
}
adam = optax.adam(1e-3)
moments = adam.init(w)


@jax.jit
def train_step(w, moments):
    change, moments = adam.update(jax.grad(loss)(w, *batch), moments)
    return optax.apply_updates(w, change), moments


times = []
for _ in range(a.repeats + 2):
    began = time.perf_counter()
    w, moments = jax.block_until_ready(train_step(w, moments))
    times.append(time.perf_counter() - began)
print(f"{1e3 * np.median(times[2:]):.2f}")
