#include "paths/jump_ode/path_job.hpp"

#include <algorithm>

#include "base/executor.hpp"

namespace driftline::paths {

PathJob::PathJob(const JumpOde& model, const table::Dataset& data, std::optional<double> until,
                 base::Executor& executor)
    : model_(model),
      data_(data),
      rows_(model.shape, model.scaling, data),
      until_(until),
      executor_(executor),
      caveats_(k_most_tasks) {
  const double* const times = data.times.data();
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const double* hidden =
        std::partition_point(times + data.starts[path], times + data.starts[path + 1],
                             [&](double time) { return visible(time); });
    cut_path(model, data, path, hidden - times, pieces_);
  }
}

void PathJob::forecast(const std::vector<double>& times,
                       const std::function<void(const Answer&)>& receive) {
  std::vector<Piece> asked = pieces_;
  std::erase_if(asked, [&](const Piece& piece) { return times_in(piece, times).empty(); });
  run(asked,
      [&](int task, std::span<const Piece> pieces, Schedule& schedule, Predictor& predictor) {
        std::vector<Request> requests;
        for (const Piece& piece : pieces) write_requests(schedule, piece, times, requests);
        auto request = requests.begin();
        predictor.predict(schedule, [&](int piece, const TimePoint& point, double lead) {
          caveats_[task].notice(model_.timing, point, lead);
          const auto [place, measured] = *request++;
          receive({task, pieces[piece].path, place, lead, predictor.estimates(measured)});
        });
      });
}

scoring::PathScorer PathJob::score() {
  std::vector<Piece> scored = pieces_;
  std::erase_if(scored,
                [&](const Piece& piece) { return until_ && visible(data_.times[piece.end - 1]); });
  std::vector<scoring::PathScorer> scorers(k_most_tasks,
                                           scoring::PathScorer(model_.shape.coordinates));
  run(scored,
      [&](int task, std::span<const Piece> pieces, Schedule& schedule, Predictor& predictor) {
        for (const Piece& piece : pieces) write_measurements(schedule, piece);
        predictor.predict(schedule, [&](int, const TimePoint& point, double lead) {
          caveats_[task].notice(model_.timing, point, lead);
          predictor.score(point, lead, scorers[task]);
        });
      });
  return scoring::PathScorer::total(scorers);
}

void PathJob::tell_caveats(std::vector<std::string>& notes) const {
  Caveats all;
  for (const Caveats& some : caveats_) all.add(some);
  all.tell(model_.timing, data_.schema.time_form, notes);
}

void PathJob::run(std::span<const Piece> pieces, const Work& work) const {
  constexpr std::size_t k_together = 24;  // whole tiles on every instruction set
  const std::size_t batches = (pieces.size() + k_together - 1) / k_together;
  const std::size_t tasks = std::min<std::size_t>(batches, k_most_tasks);
  struct Workspace {
    Workspace(const JumpOde& model, const ScaledRows& rows)
        : schedule(model, rows), predictor(model) {}
    Schedule schedule;
    Predictor predictor;
  };
  std::vector<std::unique_ptr<Workspace>> workspaces(executor_.size());
  executor_.run(static_cast<int>(tasks), [&](int task, int worker) {
    if (!workspaces[worker]) workspaces[worker] = std::make_unique<Workspace>(model_, rows_);
    auto& [schedule, predictor] = *workspaces[worker];
    for (std::size_t first = task * k_together; first < pieces.size();
         first += tasks * k_together) {
      schedule.clear();
      work(task, pieces.subspan(first, std::min(k_together, pieces.size() - first)), schedule,
           predictor);
    }
  });
}

std::span<const double> PathJob::times_in(const Piece& piece, std::span<const double> times) const {
  const auto from_row = [&](std::size_t row) {
    return std::ranges::partition_point(
        times, [&](double time) { return !model_.timing.not_after(data_.times[row], time); });
  };
  return {piece.first == data_.starts[piece.path] ? times.begin() : from_row(piece.first),
          piece.end == data_.starts[piece.path + 1] ? times.end() : from_row(piece.end)};
}

// Pieces count time from their path's start, so that they round it alike.
void PathJob::begin(Schedule& schedule, const Piece& piece) const {
  const std::size_t first = data_.starts[piece.path];
  schedule.begin(piece.warm_up > first ? std::optional(data_.times[first]) : std::nullopt);
}

void PathJob::write_requests(Schedule& schedule, const Piece& piece,
                             const std::vector<double>& times,
                             std::vector<Request>& requests) const {
  begin(schedule, piece);
  const Timing& timing = model_.timing;
  std::size_t next_measured = piece.warm_up;
  std::size_t next_events = next_measured;  // one row behind while requests fall on that row's time
  for (const double& time : times_in(piece, times)) {
    for (; next_events < piece.end && timing.not_after(data_.times[next_events], time);
         ++next_events) {
      const double row_time = data_.times[next_events];
      if (next_measured == next_events) {
        schedule.add_measurements(row_time, next_measured++, {.input = visible(row_time)});
      }
      if (timing.not_after(time, row_time)) break;
      schedule.add_events(row_time, next_events);
    }
    schedule.request(time);
    const bool at_row = next_measured > next_events && visible(data_.times[next_events]);
    requests.push_back({static_cast<std::size_t>(&time - times.data()),
                        at_row ? data_.row(next_events) : std::span<const double>()});
  }
}

void PathJob::write_measurements(Schedule& schedule, const Piece& piece) const {
  begin(schedule, piece);
  for (std::size_t row = piece.warm_up; row < piece.end; ++row) {
    const bool input = visible(data_.times[row]);
    const bool scored = until_ ? !input : schedule.started() && row >= piece.first;
    schedule.add_row(data_.times[row], row, {.input = input, .reported = scored});
  }
}

bool PathJob::visible(double time) const {
  return !until_ || model_.timing.not_after(time, *until_);
}

}  // namespace driftline::paths
