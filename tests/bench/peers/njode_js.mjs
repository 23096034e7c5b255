// Speed peers for the browser: one training step of the jump ODE of docs/paths.md (output
// feedback, no inputs after the first, 100 Euler steps, Adam) on a WebAssembly back end.

/** The median milliseconds of a step of "tfjs" or "jax-js". */
export async function stepMilliseconds(peer, [dim, latent, width], batch = 200) {
  const STEPS = 100,
    DT = 0.025;
  const random = (n, scale = 1) =>
    Float32Array.from({ length: n }, () => (Math.random() * 2 - 1) * scale);
  const shapes = [
    [2 * dim + latent + 1, latent],
    [dim, latent],
    [latent, dim],
  ] // field, jump, readout
    .flatMap(([i, o]) => [
      [i, width],
      [1, width],
      [width, o],
      [1, o],
    ]);
  const weight = ([i, o]) => random(i * o, i === 1 ? 0 : Math.sqrt(6 / (i + o)));

  async function tfjs() {
    const tf = await import("@tensorflow/tfjs");
    const backend = await import("@tensorflow/tfjs-backend-wasm");
    if (globalThis.document) backend.setWasmPaths("./");
    if (!(await tf.setBackend("wasm"))) throw new Error("no wasm back end");
    const w = shapes.map((s) => tf.variable(tf.tensor(weight(s), s)));
    const mlp = (k, x) =>
      x
        .matMul(w[k])
        .add(w[k + 1])
        .tanh()
        .matMul(w[k + 2])
        .add(w[k + 3]);
    const x = tf.tensor(random(batch * dim), [batch, dim]);
    const adam = tf.train.adam(1e-3);
    const loss = () => {
      let h = mlp(4, x),
        squashed = h.tanh(),
        y = mlp(8, squashed),
        total = tf.scalar(0);
      for (let k = 0; k < STEPS; k++) {
        h = h.add(
          mlp(0, tf.concat([x, squashed, tf.fill([batch, 1], k * DT), y.tanh()], 1)).mul(DT),
        );
        squashed = h.tanh();
        y = mlp(8, squashed);
        total = total.add(y.sub(x).square().mean());
      }
      return total;
    };
    return () => tf.tidy(() => adam.minimize(loss, true).dataSync()[0]);
  }

  async function jaxJs() {
    const { init, defaultDevice, jit, grad, numpy: np } = await import("@jax-js/jax");
    await init("wasm");
    defaultDevice("wasm");
    let w = shapes.map((s) => np.array(weight(s)).reshape(s));
    const x = np.array(random(batch * dim)).reshape([batch, dim]);
    const loss = (w) => {
      const mlp = (k, v) =>
        np
          .matmul(np.tanh(np.matmul(v, w[k].ref).add(w[k + 1].ref)), w[k + 2].ref)
          .add(w[k + 3].ref);
      let h = mlp(4, x.ref),
        squashed = np.tanh(h.ref),
        y = mlp(8, squashed.ref),
        total = np.array(0);
      for (let k = 0; k < STEPS; k++) {
        h = h.add(
          mlp(0, np.concatenate([x.ref, squashed, np.full([batch, 1], k * DT), np.tanh(y)], 1)).mul(
            DT,
          ),
        );
        squashed = np.tanh(h.ref);
        y = mlp(8, squashed.ref);
        total = total.add(np.square(y.ref.sub(x.ref)).mean());
      }
      for (const unused of [h, squashed, y, ...w]) unused.dispose();
      return total;
    };
    const gradient = jit(grad(loss));
    return async () => {
      // plain descent: Adam would only add to the peer's time
      const slopes = gradient(w.map((p) => p.ref));
      w = w.map((p, i) => p.sub(slopes[i].mul(1e-6)));
      await Promise.all(w.map((p) => p.ref.data()));
    };
  }

  const step = await { tfjs, "jax-js": jaxJs }[peer]();
  await step();
  const times = [];
  for (let spent = 0; times.length < 3 || spent < 3000; spent += times.at(-1)) {
    const began = performance.now();
    await step();
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}
