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
        request(arguments.request(options)),
        data(load_table(arguments.data, options.table)) {}

  Output output;
  Model model;
  Options options;
  ForecastOptions request;
  Table data;
};

template <class Facts, class... Context>
std::string shown(const Facts& facts, const Arguments& arguments, const Context&... context) {
  return arguments.json ? spelled_json(to_json(facts)) : report(facts, context...);
}

void write_with_notes(const Table& table, const Output& output) {
  tell_notes(table.notes);
  output.write(table);
}

void write_with_notes(const Forecast& forecast, const Output& output) {
  tell_notes(forecast.notes);
  output.write(forecast.table);
}

// Says how the table was read before a long job. Its notes come with the job's own report.
Reading announce(const Table& data, const Options& options) {
  Reading reading = inspect(data, options.table);
  reading.notes.clear();
  tell(report(reading));
  return reading;
}

// The file that --rows names, which must not be the report's too.
std::optional<Output> open_rows(const Arguments& arguments, const Output& report) {
  if (!arguments.rows_file) return {};
  Output rows(*arguments.rows_file, arguments.inputs());
  if (rows.collides_with(report)) {
    throw Error(ErrorCode::bad_option,
                "the rows and the report would go to one place; give --rows or --out another name");
  }
  return rows;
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
  write_with_notes(job.model.forecast(job.data, job.request), job.output);
  return 0;
}

int run_fill(const Arguments& arguments) {
  const Job job(arguments);
  write_with_notes(job.model.fill(job.data, job.request), job.output);
  return 0;
}

int run_evaluate(const Arguments& arguments) {
  const Job job(arguments);
  const std::optional<Output> rows = open_rows(arguments, job.output);
  const Options& options = job.options;
  const Evaluation evaluation =
      job.model.evaluate(job.data, {arguments.until, arguments.system, options.seed,
                                    options.threads, options.table, rows.has_value()});
  if (rows) rows->write(evaluation.rows.value());
  job.output.write(shown(evaluation, arguments, job.model.info().reading.time_form));
  return 0;
}

int run_cross_validate(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  const std::optional<Output> rows = open_rows(arguments, output);
  const CrossValidateOptions request = arguments.cross_validation();
  const Options options = arguments.options();
  const Table data = load_table(arguments.data, options.table);
  const Reading reading = announce(data, options);
  const Evaluation evaluation = cross_validate(data, options, request);
  if (rows) rows->write(evaluation.rows.value());
  output.write(shown(evaluation, arguments, reading.time_form));
  return 0;
}

int run_sample(const Arguments& arguments) {
  const Job job(arguments);
  write_with_notes(job.model.sample_paths(job.data, job.request), job.output);
  return 0;
}

int run_fates(const Arguments& arguments) {
  const Job job(arguments);
  const ForecastOptions& asked = job.request;
  write_with_notes(job.model.fates(job.data, {arguments.label, asked.times, asked.until, asked.seed,
                                              asked.threads, asked.table}),
                   job.output);
  return 0;
}

int run_drift(const Arguments& arguments) {
  const Job job(arguments);
  const auto term = arguments.noise    ? &Model::noise
                    : arguments.growth ? &Model::growth
                                       : &Model::drift;
  write_with_notes((job.model.*term)(job.data), job.output);
  return 0;
}

int run_leave_one_time_out(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  const Options options = arguments.options();
  const Table data = load_table(arguments.data, options.table);
  const Reading reading = announce(data, options);
  output.write(shown(leave_one_time_out(data, options), arguments, reading.time_form));
  return 0;
}

}  // namespace driftline::cli
