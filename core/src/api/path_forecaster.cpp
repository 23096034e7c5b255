#include "api/path_forecaster.hpp"

#include <array>
#include <cstdio>
#include <numeric>

#include "api/kinds.hpp"
#include "api/path_systems.hpp"
#include "api/path_table.hpp"
#include "driftline/error.hpp"
#include "net/threads.hpp"

namespace driftline {
namespace {

constexpr std::size_t k_no_row = -1;

// One table's paths, taken through the model a few at a time on all threads.
class Job {
 public:
  // A fixed number of tasks, so that sums do not depend on the thread count.
  static constexpr int k_most_tasks = 32;

  struct Batch {
    int task;
    std::size_t first_path;
    std::size_t end_path;
    Script& script;
    Predictor& predictor;
    Caveats& caveats;
  };

  Job(const JumpOde& model, const Dataset& data, std::optional<double> until)
      : model_(model), data_(data), rows_(model.shape, model.scaling, data), until_(until) {}

  template <class Work>
  void run(int thread_count, std::vector<std::string>& notes, Work work) const {
    constexpr std::size_t k_together = 24;  // whole tiles on every instruction set
    const std::size_t batches = (data_.groups() + k_together - 1) / k_together;
    const std::size_t tasks = std::min<std::size_t>(batches, k_most_tasks);
    std::vector<Caveats> caveats(tasks);
    Threads(thread_count).run(static_cast<int>(tasks), [&](int task, int) {
      Script script(model_, rows_);
      Predictor predictor(model_);
      for (std::size_t batch = task; batch < batches; batch += tasks) {
        script.clear();
        const std::size_t end = std::min(data_.groups(), (batch + 1) * k_together);
        work(Batch{task, batch * k_together, end, script, predictor, caveats[task]});
      }
    });
    Caveats all;
    for (const Caveats& some : caveats) all = {all.early || some.early, all.beyond || some.beyond};
    all.tell(model_.timing, notes);
  }

  // Asks for forecasts at increasing times. Appends, for each, the visible row at that very time.
  void write_requests(Script& script, std::size_t path, const std::vector<double>& times,
                      std::vector<std::size_t>& rows_at_times) const {
    script.begin();
    const std::size_t first = data_.starts[path];
    std::size_t next = first;
    bool events_due = false;
    for (const double time : times) {
      const auto reached = [&](std::size_t row) {
        return not_after(time, data_.times[row], model_.timing);
      };
      while (true) {
        if (events_due && reached(next - 1)) break;
        if (std::exchange(events_due, false)) script.add_events(data_.times[next - 1], next - 1);
        if (next == data_.starts[path + 1] || !not_after(data_.times[next], time, model_.timing))
          break;
        script.add_measurements(data_.times[next], next, {.input = visible(next)});
        ++next;
        events_due = true;
      }
      script.request(time);
      rows_at_times.push_back(events_due && visible(next - 1) ? next - 1 : k_no_row);
    }
  }

  // Asks for a forecast of each hidden measurement or, with none hidden, of each but the first.
  void write_measurements(Script& script, std::size_t path) const {
    script.begin();
    for (std::size_t row = data_.starts[path]; row < data_.starts[path + 1]; ++row) {
      script.add_row(
          data_.times[row], row,
          {.input = visible(row), .reported = until_ ? !visible(row) : script.started()});
    }
  }

 private:
  [[nodiscard]] bool visible(std::size_t row) const {
    return !until_ || not_after(data_.times[row], *until_, model_.timing);
  }

  const JumpOde& model_;
  const Dataset& data_;
  ScaledRows rows_;
  std::optional<double> until_;
};

Estimate known_or(const JumpOde& model, Estimate estimate, std::span<const double> measured,
                  std::size_t c) {
  if (!measured.empty() && !std::isnan(measured[c]) && !model.shape.published()) {
    estimate.mean = estimate.lower = estimate.upper = measured[c];
  }
  return estimate;
}

std::span<const double> row_or_none(const Dataset& data, std::size_t row) {
  return row == k_no_row ? std::span<const double>() : data.row(row);
}

const PathSystem& matching_system(const std::string& name, const Schema& schema) {
  const PathSystem& system = path_system(name);
  if (system.info().coordinates != schema.coordinates || schema.width() != system.dimension()) {
    throw Error(ErrorCode::bad_option, "the model's columns are not those of the system " + name);
  }
  return system;
}

}  // namespace

bool not_after(double time, double limit, const Timing& timing) {
  return time <= limit + 1e-9 * timing.step + 4e-16 * std::abs(limit);
}

void write_estimates(const JumpOde& model, std::span<const Estimate> estimates,
                     std::span<const double> measured, Table& table, std::size_t row) {
  const std::span<Column> columns = std::span(table.columns).last(3 * estimates.size());
  for (std::size_t c = 0; c < estimates.size(); ++c) {
    const Estimate estimate = known_or(model, estimates[c], measured, c);
    columns[3 * c].cells[row] = estimate.mean;
    columns[3 * c + 1].cells[row] = estimate.lower;
    columns[3 * c + 2].cells[row] = estimate.upper;
  }
}

void Caveats::notice(const Timing& timing, const Stop& stop, double lead) {
  early |= lead < 0;
  beyond |= lead > 1.01 * timing.reach || (timing.span > 0 && stop.time > 1.01 * timing.span);
}

void Caveats::tell(const Timing& timing, std::vector<std::string>& notes) const {
  if (early) {
    notes.emplace_back(
        "some times come before a path's first record; there the forecast is the training data's "
        "mean and range");
  }
  if (beyond) {
    std::array<char, 32> horizon{};  // a stream would add its locales to the WebAssembly
    std::snprintf(horizon.data(), horizon.size(), "%g", timing.reach * timing.step);
    notes.push_back("some times lie beyond the trained horizon of " + std::string(horizon.data()) +
                    "; forecasts there are extrapolation, and their bands are a guess");
  }
}

ModelInfo PathForecaster::info() const {
  return {.parameters = model_.parameters.count() + model_.band_parameters.count(),
          .step = model_.timing.step,
          .horizon = model_.timing.reach * model_.timing.step};
}

Forecast PathForecaster::forecast(const Dataset& data, const std::vector<double>& times,
                                  std::optional<double> until,
                                  const ForecastOptions& options) const {
  Forecast forecast{path_table(data.schema, data.ids, times, band_names(data.schema))};
  const std::vector<std::size_t> order = time_order(times);
  std::vector<double> sorted = times;
  std::sort(sorted.begin(), sorted.end());
  const Job job(model_, data, until);
  job.run(options.threads, forecast.notes, [&](const Job::Batch& batch) {
    std::vector<std::size_t> rows;
    for (std::size_t path = batch.first_path; path < batch.end_path; ++path) {
      job.write_requests(batch.script, path, sorted, rows);
    }
    std::size_t request = 0;
    batch.predictor.predict(
        batch.script, [&](int path, const Stop& stop, double lead, auto estimates) {
          batch.caveats.notice(model_.timing, stop, lead);
          write_estimates(model_, estimates, row_or_none(data, rows[request]), forecast.table,
                          (batch.first_path + path) * times.size() + order[request % times.size()]);
          ++request;
        });
  });
  return forecast;
}

Evaluation PathForecaster::evaluate(const Dataset& data, std::optional<double> until,
                                    const EvaluateOptions& options) const {
  const std::size_t d = data.schema.coordinates.size();
  std::vector<PathScorer> scorers(Job::k_most_tasks, PathScorer(d));
  Evaluation evaluation;
  const Job job(model_, data, until);
  const auto against_measurements = [&](const Job::Batch& batch) {
    for (std::size_t path = batch.first_path; path < batch.end_path; ++path) {
      job.write_measurements(batch.script, path);
    }
    batch.predictor.predict(batch.script, [&](int, const Stop& stop, double lead, auto) {
      batch.caveats.notice(model_.timing, stop, lead);
      batch.predictor.score(stop, lead, scorers[batch.task]);
    });
  };
  const auto against_truth = [&](const Job::Batch& batch) {
    const PathSystem& system = matching_system(options.truth, data.schema);
    std::vector<double> grid(PathSystem::k_steps + 1);
    for (std::size_t i = 0; i < grid.size(); ++i)
      grid[i] = static_cast<double>(i) * system.info().step;
    std::vector<std::size_t> rows;
    for (std::size_t path = batch.first_path; path < batch.end_path; ++path) {
      job.write_requests(batch.script, path, grid, rows);
    }
    std::size_t request = 0;
    std::vector<double> exact;
    batch.predictor.predict(batch.script, [&](int path, const Stop&, double lead, auto estimates) {
      const std::size_t i = request % grid.size();
      if (i == 0) expect_path(system, data, batch.first_path + path, grid, until, exact);
      const std::span<const double> measured = row_or_none(data, rows[request++]);
      for (std::size_t c = 0; c < d && !std::isnan(exact[i * d]); ++c) {
        scorers[batch.task].add(c, lead, exact[i * d + c],
                                known_or(model_, estimates[c], measured, c));
      }
    });
  };
  if (options.truth.empty()) {
    job.run(options.threads, evaluation.notes, against_measurements);
  } else {
    job.run(options.threads, evaluation.notes, against_truth);
    evaluation.notes.emplace_back(
        "scored against the exact conditional mean on the system's whole grid; bands are for "
        "measurements, so their coverage here is not meant to be 90%");
  }

  for (std::size_t task = 1; task < scorers.size(); ++task) scorers.front().add(scorers[task]);
  evaluation.paths = scorers.front().scores(data.schema.coordinates, model_.timing.step);
  if (evaluation.paths->overall.count == 0) {
    throw Error(ErrorCode::bad_table, until ? "there is no measurement after `until` to score"
                                            : "no path has a second measurement to score");
  }
  return evaluation;
}

std::shared_ptr<const Forecaster> load_paths(const ModelFile& file, Origin origin) {
  JumpOde model = JumpOde::load(file, origin.schema);
  return std::make_shared<PathForecaster>(std::move(origin), std::move(model));
}

}  // namespace driftline
