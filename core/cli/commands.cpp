// The commands that are one call to the library. Each opens its output first, to fail early.

#include "commands.hpp"

#include "files.hpp"
#include "report.hpp"

namespace driftline::cli {
namespace {

// What the commands that apply a model to a table all start from.
struct Job {
  explicit Job(const Arguments& arguments)
      : output(arguments.out, arguments.inputs()),
        model(load_model(arguments.model)),
        options(arguments.options(model.table_options())),
        data(load_table(arguments.data, options.table)),
        forecast{arguments.times.value_or(""), arguments.until_time(), options.seed,
                 options.threads, options.table} {}

  Output output;
  Model model;
  Options options;
  Table data;
  ForecastOptions forecast;
};

// A safetensors file starts with the size of its header, in eight bytes, and then that header.
bool is_model(std::string_view bytes) {
  return bytes.size() > 8 && bytes[7] == '\0' && bytes[8] == '{';
}

}  // namespace

int run_simulate(const Arguments& arguments) {
  const Output output(arguments.out);
  output.write(simulate(arguments.system, {arguments.count, arguments.observe, arguments.times,
                                           arguments.start, arguments.options().seed}));
  return 0;
}

int run_truth(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  output.write(truth(arguments.system, load_table(arguments.data, {}), *arguments.times,
                     arguments.until_time()));
  return 0;
}

int run_inspect(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  const TableOptions options = arguments.options().table;
  const auto show = [&](const auto& facts) {
    output.write(arguments.json ? to_json(facts) + "\n" : report(facts));
  };
  const Input input(arguments.data);
  if (is_model(input.bytes())) {
    show(Model::load(input.bytes()).info());
  } else if (arguments.rows) {
    const Table rows = tidy(read_csv(input.bytes(), options), options);
    tell_notes(rows.notes);
    output.write(rows);
  } else {
    show(inspect(read_csv(input.bytes(), options), options));
  }
  return 0;
}

int run_forecast(const Arguments& arguments) {
  const Job job(arguments);
  const Forecast forecast = job.model.forecast(job.data, job.forecast);
  tell_notes(forecast.notes);
  job.output.write(forecast.table);
  return 0;
}

int run_evaluate(const Arguments& arguments) {
  const Job job(arguments);
  const Options& options = job.options;
  const Evaluation evaluation = job.model.evaluate(
      job.data,
      {arguments.until_time(), arguments.system, options.seed, options.threads, options.table});
  job.output.write(arguments.json ? to_json(evaluation) + "\n"
                                  : report(evaluation, job.model.info().reading.time_form));
  return 0;
}

int run_sample(const Arguments& arguments) {
  const Job job(arguments);
  job.output.write(job.model.sample_paths(job.data, job.forecast));
  return 0;
}

int run_drift(const Arguments& arguments) {
  const Job job(arguments);
  job.output.write(job.model.drift(job.data));
  return 0;
}

int run_leave_one_time_out(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  const Options options = arguments.options();
  const Table data = load_table(arguments.data, options.table);
  const Reading reading = inspect(data, options.table);
  tell(report(reading));
  const Evaluation evaluation = leave_one_time_out(data, options);
  output.write(arguments.json ? to_json(evaluation) + "\n" : report(evaluation, reading.time_form));
  return 0;
}

}  // namespace driftline::cli
