#pragma once

#include <optional>
#include <vector>

#include "driftline/options.hpp"
#include "paths/linear/fitting/channel_fit.hpp"
#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {

// This is a scale to try on positive values.
struct ScaleChoice {
  bool logarithmic = false;
  std::optional<double> knee_quantile;  // Without one, the knee lies above all the values.
};

// What the fit of one coordinate may try, and spend.
struct CoordinatePlan {
  const InputLayout* layout = nullptr;
  std::vector<CalendarPeriod> calendar;
  Domain domain = Domain::real;
  std::vector<ScaleChoice> scales;  // The first also settles the structure.
  std::size_t most_values = 0;      // The parameters are fitted to at most about this many.
  int iterations = 0;
};

// One coordinate, fitted on one or more scales.
class CoordinateFit {
 public:
  // The paths' values are in the data's units, and their order is random.
  CoordinateFit(const Observations& paths, const CoordinatePlan& plan);

  // The model, with its shared effects estimated from all of these paths. With `iterations`, its
  // parameters are first fitted to them anew, which makes it fair to score on other data.
  [[nodiscard]] CoordinateModel finish(const Observations& paths, int iterations) const;

  // The table's rows that the fit found to be wild, and left out.
  [[nodiscard]] const std::vector<std::size_t>& wild_rows() const { return wild_rows_; }

 private:
  struct Scale {
    Transform transform;
    ChannelFit fit;
    ScaleChoice choice;
    double weight = 1;
    double fill_weight = 1;
  };

  [[nodiscard]] Observations sample_of(const Observations& paths) const;
  [[nodiscard]] Scale fit_scale(const Observations& sample, const ScaleChoice& choice,
                                const Scale* start) const;
  [[nodiscard]] Scale choose_structure(const Observations& sample, const ScaleChoice& choice);
  void weigh_scales(const Observations& sample);

  CoordinatePlan plan_;
  ChannelPlan channel_plan_;
  std::vector<Scale> scales_;
  std::vector<std::size_t> wild_rows_;
};

// These paths, with their values on the scale that is modelled.
[[nodiscard]] Observations transformed(Observations paths, const Transform& transform);

}  // namespace driftline::paths::linear
