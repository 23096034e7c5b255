#pragma once

#include <mutex>

#include "paths/blend/blend.hpp"
#include "paths/forecast/history.hpp"
#include "training/forecaster.hpp"

namespace driftline::paths {

class PathScoring;
class TrackerWorkspace;

namespace equation {
class EquationModel;
}

// A trained model of paths, as tables in and tables out.
class PathForecaster final : public training::Forecaster,
                             public std::enable_shared_from_this<PathForecaster> {
 public:
  PathForecaster(training::Origin origin, Profile profile, Blend blend);

  [[nodiscard]] static std::shared_ptr<const training::Forecaster> load(
      const storage::ModelFile& file, training::Origin origin);

  void save(storage::ModelFile& file) const override;
  [[nodiscard]] ModelInfo info() const override;
  [[nodiscard]] Forecast forecast(const training::Query& query,
                                  const std::vector<double>& times) const override;
  [[nodiscard]] Evaluation evaluate(const training::Query& query,
                                    const scoring::Truth* truth) const override;
  [[nodiscard]] Table sample_paths(const training::Query& query,
                                   const std::vector<double>& times) const override;
  [[nodiscard]] Forecast fill(const training::Query& query,
                              const std::vector<double>& times) const override;
  [[nodiscard]] std::unique_ptr<Tracker> track() const override;
  [[nodiscard]] Table drift(const Table& points) const override;
  [[nodiscard]] Table noise(const Table& points) const override;

  // Scores each hidden measurement or, with none hidden, each but a path's first.
  Caveats score(const training::Query& query, PathScoring& scoring) const;

  // Hands `use` the finished predictions of these queries, a batch at a time.
  using UseBatch = std::function<void(std::span<const PathQuery>, Predictions&)>;
  Caveats answer(const training::Query& query, std::span<PathQuery> queries,
                 const std::vector<double>& scores, const UseBatch& use) const;

  // Applies the rules of `History` to a model's predictions.
  void finish(const table::Dataset& data, std::span<const PathQuery> queries,
              base::Executor& executor, Predictions& predictions) const;

  [[nodiscard]] History history() const;
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] const Blend& blend() const { return blend_; }

 private:
  // Throws if the model has no linear part, which `what` needs.
  [[nodiscard]] const linear::LinearModel& linear_part(const std::string& what) const;

  // The member that is an equation, or null.
  [[nodiscard]] const equation::EquationModel* equation_part() const;

  Profile profile_;
  Blend blend_;

  friend class PathTracker;
  mutable std::mutex idle_mutex_;
  mutable std::vector<std::shared_ptr<TrackerWorkspace>> idle_workspaces_;
};

}  // namespace driftline::paths
