// What every kind of installation must be able to do.
export async function report({ fit, load, simulate }) {
  const data = await simulate("ou", { count: 30 });

  // This one is still training when the next has finished, so two run at once.
  const control = new AbortController();
  let endless;
  await new Promise((onProgress, fail) => {
    endless = fit(data, { steps: 1e6, signal: control.signal, onProgress });
    endless.catch(fail);
  });
  let lastStep;
  const model = await fit(data, { steps: 10, onProgress: ({ step }) => (lastStep = step) });
  control.abort();

  const forecast = await (
    await load(await model.save())
  ).forecast(data, { times: [0.5, 1], threads: 2 });
  const codeOf = (call) => call.catch((error) => `${error.name} ${error.code}`);
  return {
    columns: forecast.names,
    forecast: [...forecast.numbers("x")],
    lastStep,
    aborted: await endless.catch((error) => error.name),
    refusedInWorker: await codeOf(fit(data, { steps: 0 })),
    refusedHere: await codeOf(load(new Uint8Array(20))),
  };
}
