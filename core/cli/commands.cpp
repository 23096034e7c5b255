// These commands are each one call to the library. Each opens its output first, to fail early.

#include "commands.hpp"

#include "input.hpp"
#include "output.hpp"
#include "report.hpp"
#include "spelling.hpp"

namespace driftline::cli {
namespace {

// Every command that applies a model to a table starts from this.
struct Job {
  explicit Job(const Arguments& arguments)
      : output(arguments.out, arguments.inputs()),
        model(load_model(arguments.model)),
        options(arguments.options(model.table_options())),
        data(load_table(arguments.data, options.table)),
        forecast{arguments.times.value_or(""), arguments.until, options.seed, options.threads,
                 options.table} {}

  Output output;
  Model model;
  Options options;
  Table data;
  ForecastOptions forecast;
};

template <class Facts, class... Context>
std::string shown(const Facts& facts, const Arguments& arguments, const Context&... context) {
  return arguments.json ? spelled_json(to_json(facts)) : report(facts, context...);
}

void write_with_notes(const Table& table, const Output& output) {
  tell_notes(table.notes);
  output.write(table);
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
  output.write(truth(arguments.system, load_table(arguments.data, arguments.options().table),
                     *arguments.times, arguments.until));
  return 0;
}

int run_inspect(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  const TableOptions options = arguments.options().table;
  parse_file(arguments.data, [&](std::string_view bytes) {
    if (is_model(bytes)) {
      output.write(shown(Model::load(bytes).info(), arguments));
    } else if (arguments.rows) {
      write_with_notes(tidy(read_csv(bytes, options), options), output);
    } else {
      output.write(shown(inspect(read_csv(bytes, options), options), arguments));
    }
  });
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
      job.data, {arguments.until, arguments.system, options.seed, options.threads, options.table});
  job.output.write(shown(evaluation, arguments, job.model.info().reading.time_form));
  return 0;
}

int run_sample(const Arguments& arguments) {
  const Job job(arguments);
  write_with_notes(job.model.sample_paths(job.data, job.forecast), job.output);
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
  output.write(shown(leave_one_time_out(data, options), arguments, reading.time_form));
  return 0;
}

}  // namespace driftline::cli
