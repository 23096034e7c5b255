#include "paths/jump_ode/jump_ode_model.hpp"

#include <algorithm>

#include "paths/jump_ode/rollout/pieces.hpp"
#include "paths/jump_ode/rollout/predictor.hpp"
#include "paths/query_walk.hpp"
#include "table/numbers.hpp"

namespace driftline::paths::jump_ode {
namespace {

constexpr std::size_t k_together = 24;  // This many rows make whole tiles on every instruction set.

// One thread's workspace for forecasting some pieces side by side.
class Batch {
 public:
  Batch(const JumpOdeModel& model, const table::Dataset& data)
      : model_(model),
        data_(data),
        rows_(model.networks.shape, model.networks.scaling),
        schedule_(model.networks, rows_),
        predictor_(model.networks) {}

  void predict(std::span<const Piece> pieces, Predictions& out, Caveats& caveats) {
    // The schedule points into the rows, so they must all be in place first.
    rows_.clear();
    novelties_.clear();
    for (const Piece& piece : pieces) add_rows(piece, caveats);
    schedule_.clear();
    targets_.clear();
    for (std::size_t first = 0; const Piece& piece : pieces) {
      write(piece, first);
      first += piece.end - piece.warm_up;
    }
    predictor_.predict(schedule_, targets_, out, caveats);
  }

 private:
  void add_rows(const Piece& piece, Caveats& caveats) {
    const PathQuery& query = piece.query;
    const std::size_t d = data_.schema.coordinates.size();
    // A piece that starts in mid-path still has the covariates that were last given before it.
    std::vector<double> first(data_.row(piece.warm_up).begin(), data_.row(piece.warm_up).end());
    for (std::size_t column = d; column < d + data_.schema.covariates.size(); ++column) {
      for (std::size_t row = piece.warm_up;
           std::isnan(first[column]) && row-- > data_.starts[query.path];) {
        first[column] = data_.row(row)[column];
      }
    }
    InputGuard guard(model_.limits);
    for (std::size_t row = piece.warm_up; row < piece.end; ++row) {
      const bool continues = row > piece.warm_up;
      rows_.append(guard.admit(query.path, data_.times[row], continues ? data_.row(row) : first,
                               row < query.inputs_end, caveats),
                   continues);
      novelties_.push_back(guard.novelty());
    }
  }

  // A row's events follow any forecast at its time, and so do its measurements if that is strict.
  void write(const Piece& piece, std::size_t first_scaled) {
    const PathQuery& query = piece.query;
    const Timing& timing = model_.networks.timing;
    const double start = data_.times[data_.starts[query.path]];
    const auto warped = [&](double time) { return model_.warp(time, start); };
    const auto scaled = [&](std::size_t row) { return first_scaled + row - piece.warm_up; };
    // Pieces count time from their path's start, so that they round it alike.
    schedule_.begin(piece.warm_up > data_.starts[query.path] ? std::optional(start) : std::nullopt);
    std::size_t measured = piece.warm_up;
    std::size_t done = measured;
    for (std::size_t i = 0; i < query.times.size(); ++i) {
      const double time = query.times[i];
      for (; done < piece.end && timing.not_after(data_.times[done], time); ++done) {
        const bool now = timing.not_after(time, data_.times[done]);
        if (now && query.strict) break;
        if (measured == done) {
          schedule_.add_measurements(warped(data_.times[done]), scaled(measured++),
                                     {.input = true});
        }
        if (now) break;
        schedule_.add_events(warped(data_.times[done]), scaled(done));
      }
      schedule_.request(warped(time));
      targets_.push_back(
          {query.first_row + i, measured > piece.warm_up ? novelties_[scaled(measured - 1)] : 0});
    }
  }

  const JumpOdeModel& model_;
  const table::Dataset& data_;
  ScaledRows rows_;
  std::vector<float> novelties_;  // It has one for each of those rows.
  Schedule schedule_;
  Predictor predictor_;
  std::vector<Predictor::Target> targets_;
};

// The state stands at the last row, with that row's events still to come, since a forecast at the
// time of an event is from just before it.
class JumpOdeFilter final : public PathFilter {
 public:
  explicit JumpOdeFilter(const JumpOdeModel& model)
      : model_(model),
        guard_(model.limits),
        rows_(model.networks.shape, model.networks.scaling),
        schedule_(model.networks, rows_),
        predictor_(model.networks),
        state_(model.networks.shape) {
    // An empty row stands for the last one until there is any.
    rows_.append(std::vector(model.networks.shape.columns(), table::k_empty_cell), false);
  }

  void observe(double time, std::span<const double> row, Caveats& caveats) override {
    if (!last_time_) first_time_ = time;
    rows_.append(guard_.admit(0, time, row, true, caveats), last_time_.has_value());
    open_schedule();
    if (last_time_) schedule_.add_events(warped(*last_time_), 0);
    schedule_.add_measurements(warped(time), rows_.size() - 1, {.input = true});
    predictor_.follow(schedule_, state_);
    if (schedule_.started()) origin_ = schedule_.origin();
    rows_.keep_only_last();
    last_time_ = time;
  }

  void forecast(std::span<const double> times, Predictions& out) override {
    open_schedule();
    std::vector<Predictor::Target> targets;
    bool events_due = last_time_.has_value();
    for (const double time : times) {
      if (events_due && !model_.networks.timing.not_after(time, *last_time_)) {
        schedule_.add_events(warped(*last_time_), 0);
        events_due = false;
      }
      schedule_.request(warped(time));
      targets.push_back({targets.size(), guard_.novelty()});
    }
    predictor_.predict(schedule_, state_, targets, out);
  }

  void remember(base::Memento& memento) override {
    memento.values(first_time_, last_time_, origin_);
    guard_.remember(memento);
    rows_.remember(memento);
    state_.remember(memento);
  }

 private:
  [[nodiscard]] double warped(double time) const { return model_.warp(time, first_time_); }

  void open_schedule() {
    schedule_.clear();
    if (origin_) {
      schedule_.resume(*origin_);
    } else {
      schedule_.begin();
    }
  }

  const JumpOdeModel& model_;
  InputGuard guard_;
  ScaledRows rows_;
  Schedule schedule_;
  Predictor predictor_;
  PathState state_;
  double first_time_ = 0;
  std::optional<double> last_time_;
  std::optional<double> origin_;
};

}  // namespace

std::shared_ptr<const JumpOdeModel> JumpOdeModel::load(const storage::ModelFile& file,
                                                       const table::Schema& schema) {
  return std::make_shared<JumpOdeModel>(JumpOde::load(file, schema), TimeWarp::load(file),
                                        InputLimits::load(file, schema));
}

void JumpOdeModel::save(storage::ModelFile& file) const {
  networks.save(file);
  warp.save(file);
  limits.save(file);
}

void JumpOdeModel::describe(const table::Schema& /*schema*/, ModelInfo& info) const {
  info.parameters += networks.parameters.count() + networks.band_parameters.count();
  info.step = networks.timing.step;
}

void JumpOdeModel::predict(const table::Dataset& data, std::span<const PathQuery> queries,
                           base::Executor& executor, Predictions& out) const {
  std::vector<Piece> pieces;
  for (const PathQuery& query : queries) cut_query(networks, data, query, pieces);
  share_queries<Piece>(pieces, k_together, executor, out.caveats,
                       [&](std::span<const Piece> some, Caveats& caveats) {
                         Batch batch(*this, data);
                         for (std::size_t first = 0; first < some.size(); first += k_together) {
                           batch.predict(
                               some.subspan(first, std::min(k_together, some.size() - first)), out,
                               caveats);
                         }
                       });
}

std::unique_ptr<PathFilter> JumpOdeModel::filter() const {
  return std::make_unique<JumpOdeFilter>(*this);
}

}  // namespace driftline::paths::jump_ode
