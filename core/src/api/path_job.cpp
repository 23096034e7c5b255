#include "api/path_job.hpp"

#include <array>
#include <cstdio>

#include "net/threads.hpp"

namespace driftline {

bool not_after(double time, double limit, const Timing& timing) {
  return time <= limit + 1e-9 * timing.step + 4e-16 * std::abs(limit);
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

void PathJob::run(int threads, std::vector<std::string>& notes,
                  const std::function<void(const Batch&)>& work) const {
  constexpr std::size_t k_together = 24;  // whole tiles on every instruction set
  const std::size_t batches = (data_.groups() + k_together - 1) / k_together;
  const std::size_t tasks = std::min<std::size_t>(batches, k_most_tasks);
  std::vector<Caveats> caveats(tasks);
  Threads(threads).run(static_cast<int>(tasks), [&](int task, int) {
    Script script(model_, rows_);
    Predictor predictor(model_);
    for (std::size_t batch = task; batch < batches; batch += tasks) {
      script.clear();
      const std::size_t end = std::min(data_.groups(), (batch + 1) * k_together);
      work({task, batch * k_together, end, script, predictor, caveats[task]});
    }
  });
  Caveats all;
  for (const Caveats& some : caveats) all = {all.early || some.early, all.beyond || some.beyond};
  all.tell(model_.timing, notes);
}

void PathJob::write_requests(Script& script, std::size_t path, const std::vector<double>& times,
                             std::vector<std::size_t>& rows_at_times) const {
  script.begin();
  const std::size_t end = data_.starts[path + 1];
  std::size_t next_measured = data_.starts[path];
  std::size_t next_events = next_measured;  // one row behind while requests fall on that row's time
  for (const double time : times) {
    for (; next_events < end && not_after(data_.times[next_events], time, model_.timing);
         ++next_events) {
      const double row_time = data_.times[next_events];
      if (next_measured == next_events)
        script.add_measurements(row_time, next_measured++, {.input = visible(next_events)});
      if (not_after(time, row_time, model_.timing)) break;
      script.add_events(row_time, next_events);
    }
    script.request(time);
    rows_at_times.push_back(next_measured > next_events && visible(next_events) ? next_events
                                                                                : k_no_row);
  }
}

void PathJob::write_measurements(Script& script, std::size_t path) const {
  script.begin();
  for (std::size_t row = data_.starts[path]; row < data_.starts[path + 1]; ++row) {
    const bool scored = until_ ? !visible(row) : script.started();
    script.add_row(data_.times[row], row, {.input = visible(row), .reported = scored});
  }
}

bool PathJob::visible(std::size_t row) const {
  return !until_ || not_after(data_.times[row], *until_, model_.timing);
}

}  // namespace driftline
