#include "snapshots/data/normalisation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/wording.hpp"
#include "table/dataset/results.hpp"
#include "training/domain.hpp"

namespace driftline::snapshots {
namespace {

constexpr std::size_t k_most_notes = 10;
constexpr double k_largest = std::numeric_limits<double>::max();

}  // namespace

Normalisation Normalisation::load(const storage::ModelFile& file, const table::Schema& schema) {
  const std::size_t count = schema.coordinates.size();
  const std::vector<double> span = file.numbers("time_span", 2);
  Normalisation loaded{.scaling = training::Scaling::load(file, schema.width()),
                       .first_time = span[0],
                       .last_time = file.number("last_time", span[1], 1e308),
                       .span_end = span[1]};
  const std::vector<double> moves = file.numbers("moves", count);
  const std::vector<Domain> domains = training::load_domains(file, count);
  const std::vector<double> warps = file.numbers("warps", 3 * count);
  const std::vector<double> fences = file.numbers("fences", 2 * count);
  for (std::size_t c = 0; c < count; ++c) {
    if (moves[c] != 0) loaded.moving.push_back(c);
    const double* warp = &warps[3 * c];
    if (warp[0] < 0 || warp[0] > static_cast<double>(Warp::logit) || warp[1] < 0 || warp[2] <= 0) {
      storage::refuse_model("a warp is unknown");
    }
    loaded.scales.push_back({domains[c], static_cast<Warp>(warp[0]), warp[1], warp[2]});
    loaded.fences.push_back({fences[2 * c], fences[2 * c + 1]});
  }
  if (loaded.moving.empty()) storage::refuse_model("no coordinate moves");
  if (span[1] <= span[0] || !std::isnormal(loaded.time_unit())) {
    storage::refuse_model("time_span is empty");
  }
  return loaded;
}

void Normalisation::save(storage::ModelFile& file) const {
  scaling.save(file);
  std::vector<double> moves(coordinates()), warps, bounds;
  std::vector<Domain> domains;
  for (const std::size_t c : moving) moves[c] = 1;
  for (std::size_t c = 0; c < coordinates(); ++c) {
    domains.push_back(scales[c].domain);
    warps.insert(warps.end(),
                 {static_cast<double>(scales[c].warp), scales[c].shift, scales[c].least});
    bounds.insert(bounds.end(),
                  {std::max(fences[c].lower, -k_largest), std::min(fences[c].upper, k_largest)});
  }
  training::save_domains(domains, file);
  file.set_numbers("moves", moves);
  file.set_numbers("warps", warps);
  file.set_numbers("fences", bounds);
  file.set_numbers("time_span", std::vector{first_time, span_end});
  file.set_number("last_time", last_time);
}

void Normalisation::scale(std::span<const double> point, float* scaled, float* scaled_covariates,
                          base::Random* random) const {
  for (const std::size_t c : moving) {
    const double value = random != nullptr ? scales[c].dequantise(point[c], *random) : point[c];
    *scaled++ = scaling.apply(c, scales[c].apply(value));
  }
  for (std::size_t c = coordinates(); c < point.size(); ++c) {
    *scaled_covariates++ = scaling.apply(c, point[c]);
  }
}

double Normalisation::sigma_unit(int k) const {
  return scaling.scale[moving[k]] / std::sqrt(time_unit());
}

std::vector<sde::Variable> Normalisation::variables(const table::Schema& schema) const {
  std::vector<sde::Variable> variables;
  variables.reserve(schema.width() + 1);
  for (const std::size_t c : moving) {
    variables.push_back(
        {scales[c].warped_name(schema.coordinates[c]), scaling.centre[c], scaling.scale[c]});
  }
  for (std::size_t c = coordinates(); const std::string& name : schema.covariates) {
    const bool level = name.find('=') != std::string::npos;
    variables.push_back({level ? "[" + name + "]" : name, scaling.centre[c], scaling.scale[c]});
    ++c;
  }
  variables.push_back({"t", (first_time + last_time) / 2, (last_time - first_time) / sde::k_span});
  return variables;
}

std::vector<std::size_t> Normalisation::find_wild(const transport::Sample& snapshot,
                                                  const table::Schema& schema,
                                                  std::vector<std::string>& notes) const {
  std::vector<std::size_t> wild;
  for (const std::size_t c : moving) {
    table::Dataset column{.schema = {.coordinates = {""}}, .values = snapshot.coordinate(c)};
    for (double& value : column.values) value = scales[c].apply(value);
    if (std::ranges::none_of(column.values, [&](double y) { return fences[c].excludes(y); })) {
      continue;
    }
    column.times.resize(snapshot.size());
    const training::Fences own = training::find_fences(column).front();
    for (std::size_t i = 0; i < snapshot.size(); ++i) {
      if (!own.excludes(column.values[i]) || !fences[c].excludes(column.values[i])) continue;
      wild.push_back(i);
      if (notes.size() >= k_most_notes) continue;
      notes.push_back("the value " + table::rounded_text(snapshot.point(i)[c], 7) + " of " +
                      base::in_quotes(schema.coordinates[c]) +
                      " is far from all the others, so its point is left out");
    }
  }
  std::ranges::sort(wild);
  wild.erase(std::ranges::unique(wild).begin(), wild.end());
  if (wild.size() == snapshot.size()) wild.clear();
  return wild;
}

}  // namespace driftline::snapshots
