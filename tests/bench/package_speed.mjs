// Times the npm package. It imports nothing, so that both Node and a page can load it.

/** The median milliseconds of a step on the peers' work, which step_speed.cpp describes. */
export async function stepMilliseconds({ train }, [dim, latent, width], threads) {
  const rows = [];
  for (let id = 0; id < 200; id++) {
    for (let step = 0; step <= 100; step++) {
      if (step % 100 !== 0 && Math.random() >= 0.1) continue;
      const values = Array.from({ length: dim }, (_, c) => [`x${c}`, 2 * Math.random() - 1]);
      rows.push({ id, time: 0.025 * step, ...Object.fromEntries(values) });
    }
  }
  const sizes = { latent, width, dropout: 0, holdout: 0, step: 0.025, steps: 1e6 };
  const run = await train(rows, {
    preset: "paper-pendulum",
    variant: "N-OF-IS",
    threads,
    ...sizes,
  });
  const times = [];
  for (let spent = 0; times.length < 6 || spent < 2500; spent += 2 * times.at(-1)) {
    const began = performance.now();
    await run.step(2);
    times.push((performance.now() - began) / 2);
  }
  run.stop();
  // The first half is spent compiling and starting threads.
  const later = times.slice(times.length >> 1).sort((a, b) => a - b);
  return later[later.length >> 1];
}

/** The milliseconds of a quick fit of 20,000 pendulums, and of forecasting and scoring them. */
export async function jobMilliseconds({ fit, simulate }, threads) {
  const data = await simulate("pendulum", { count: 20000 });
  const times = {};
  const timed = async (name, work) => {
    const began = performance.now();
    const result = await work();
    times[name] = performance.now() - began;
    return result;
  };
  const model = await timed("fit", () => fit(data, { effort: "quick", threads }));
  await timed("forecast", () => model.forecast(data, { times: "0:2.5:0.1", until: 0, threads }));
  await timed("evaluate", () => model.evaluate(data, { threads }));
  return times;
}
