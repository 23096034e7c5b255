#include "paths/forecast/profile.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantile.hpp"
#include "training/domain.hpp"
#include "training/scaling.hpp"

namespace driftline::paths {
namespace {

template <class P, class Visit>
void each_list(P& profile, Visit visit) {
  visit("column_mean", profile.mean);
  visit("column_lower", profile.lower);
  visit("column_upper", profile.upper);
  visit("column_deviation", profile.deviation);
  visit("column_resolution", profile.resolution);
}

}  // namespace

Profile Profile::of(const table::Dataset& data, std::vector<Domain> domains, const DataStats& stats,
                    double horizon) {
  Profile profile{.domains = std::move(domains), .spacing = stats.median_gap, .horizon = horizon};
  const training::Scaling scaling = training::Scaling::standardising(data);
  std::vector<std::vector<double>> columns(profile.domains.size());
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    for (std::size_t c = 0; const double value : data.row(row).first(columns.size())) {
      if (!std::isnan(value)) columns[c].push_back(value);
      ++c;
    }
  }
  for (std::size_t c = 0; c < columns.size(); ++c) {
    std::vector<double>& values = columns[c];
    if (values.empty()) values.push_back(0);
    const auto [least, most] = std::ranges::minmax(values);
    profile.mean.push_back(scaling.centre[c]);
    profile.lower.push_back(base::quantile(values, 0.05));
    profile.upper.push_back(base::quantile(values, 0.95));
    profile.deviation.push_back(least == most ? 0 : scaling.scale[c]);
    // A column that spans orders of magnitude needs digits for its small values too.
    profile.resolution.push_back(least > 0 ? std::min(least, scaling.scale[c]) : scaling.scale[c]);
  }
  return profile;
}

void Profile::save(storage::ModelFile& file) const {
  training::save_domains(domains, file);
  each_list(*this,
            [&](const char* key, const std::vector<double>& list) { file.set_numbers(key, list); });
  file.set_number("spacing", spacing);
  file.set_number("horizon", horizon);
}

Profile Profile::load(const storage::ModelFile& file, std::size_t coordinates) {
  Profile profile{.domains = training::load_domains(file, coordinates),
                  .spacing = file.number("spacing", 1e-300, 1e308),
                  .horizon = file.number("horizon", 1e-300, 1e308)};
  each_list(profile, [&](const char* key, std::vector<double>& list) {
    list = file.numbers(key, coordinates);
  });
  return profile;
}

}  // namespace driftline::paths
