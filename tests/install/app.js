// What every kind of installation must be able to do.
export async function report({ fit, load, simulate }) {
  const data = await simulate("ou", { count: 30 });
  let lastStep;
  const onProgress = ({ step }) => (lastStep = step);
  const [model, twin] = await Promise.all([
    fit(data, { steps: 10, onProgress }),
    fit(data, { steps: 10 }),
  ]);
  const forecast = await (await load(await model.save())).forecast(data, { times: [0.5, 1] });

  const control = new AbortController();
  const endless = { steps: 1e6, signal: control.signal, onProgress: () => control.abort() };
  return {
    columns: forecast.names,
    finite: forecast.length === 60 && forecast.numbers("x").every(Number.isFinite),
    twinsAgree: String(await model.save()) === String(await twin.save()),
    lastStep,
    aborted: await fit(data, endless).catch((error) => error.name),
    refused: await fit(data, { steps: 0 }).catch((error) => error.code),
  };
}
