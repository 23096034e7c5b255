// What the linear model found, in plain words.

#include <algorithm>
#include <cmath>

#include "base/wording.hpp"
#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {
namespace {

constexpr std::size_t k_most_described = 8;

std::string season_words(double period, const Clock& clock, const TimeForm& form) {
  for (const auto& [length, adjective] : clock.calendar(form)) {
    if (std::abs(period / length - 1) < 1e-6) return "a " + adjective + " season";
  }
  return "a season of length " + format_duration(period * clock.span, form);
}

std::string coordinate_words(const CoordinateModel& coordinate, const Clock& clock,
                             const TimeForm& form) {
  const Findings& found = coordinate.findings;
  const ScaledChannel& best = coordinate.scales.front();
  std::vector<std::string> parts;
  parts.reserve(found.seasons.size());
  for (const double period : found.seasons) parts.push_back(season_words(period, clock, form));
  if (found.cycle > 0) {
    parts.push_back("a cycle of about " + format_duration(found.cycle * clock.span, form));
  }
  const std::string direction = found.trend > 0 ? "rising " : found.trend < 0 ? "falling " : "";
  if (found.course) {
    parts.push_back("a " + direction + "course that the paths share");
  } else if (found.trend != 0) {
    parts.push_back("a " + direction + "trend");
  }
  if (found.response) {
    parts.emplace_back(best.channel.design.baseline
                           ? "a response to events"
                           : "a response to events, and zero without them");
  }
  std::string text = parts.empty() ? "no season and no steady trend" : parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) {
    (text += i + 1 < parts.size() ? ", " : " and ") += parts[i];
  }
  return best.transform.logarithmic ? text + ", on a log scale" : text;
}

}  // namespace

void LinearModel::describe(const table::Schema& schema, ModelInfo& info) const {
  for (std::size_t c = 0; c < coordinates.size(); ++c) {
    for (const ScaledChannel& scale : coordinates[c].scales) {
      info.parameters += scale.channel.parameters.size() + scale.channel.effects.size();
    }
    if (c >= k_most_described) continue;
    info.found.push_back((coordinates.size() > 1 ? schema.coordinates[c] + ": " : "") +
                         coordinate_words(coordinates[c], clock, schema.time_form));
  }
  if (factors.count() > 0) {
    info.found.insert(info.found.begin(),
                      base::counted(factors.count(), "factor") + " that the coordinates share");
  }
}

double LinearModel::season() const {
  for (const CoordinateModel& coordinate : coordinates) {
    if (!coordinate.findings.seasons.empty()) {
      return std::ranges::min(coordinate.findings.seasons) * clock.span;
    }
  }
  return 0;
}

}  // namespace driftline::paths::linear
