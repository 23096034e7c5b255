#include <algorithm>
#include <cmath>
#include <functional>

#include "driftline/error.hpp"
#include "snapshots/snapshot_model.hpp"

namespace driftline::snapshots {
namespace {

Normalisation load_normalisation(const storage::ModelFile& file, std::size_t coordinates) {
  const std::vector<double> span = file.numbers("time_span", 2);
  const double last_time = file.number("last_time", span[1], 1e308);
  Normalisation normalisation{
      training::Scaling::load(file, coordinates), {}, span[0], last_time, span[1]};
  const std::vector<double> moves = file.numbers("moves", coordinates);
  for (std::size_t c = 0; c < coordinates; ++c) {
    if (moves[c] != 0) normalisation.moving.push_back(c);
  }
  if (normalisation.moving.empty()) storage::refuse_model("no coordinate moves");
  if (span[1] <= span[0] || !std::isnormal(normalisation.time_unit()))
    storage::refuse_model("time_span is empty");
  return normalisation;
}

sde::Sde load_shape(const storage::ModelFile& file, int dimension) {
  const auto whole = [&](const char* key, double least, double most) {
    return static_cast<int>(file.number(key, least, most));
  };
  try {
    return {{.dimension = dimension,
             .degree = whole("degree", 1, 5),
             .uncoupled = whole("uncoupled", 0, 1) != 0,
             .timed = whole("time_dependent", 0, 1) != 0,
             .hidden = std::vector<int>(whole("depth", 0, 8), whole("width", 1, 2048))},
            file.number("step", 1e-12, sde::k_span)};
  } catch (const Error& error) {
    if (error.code() == ErrorCode::bad_model) throw;
    storage::refuse_model(error.what());
  }
}

sde::MeanPath load_mean_path(const storage::ModelFile& file, std::size_t dimension) {
  const auto count = static_cast<std::size_t>(file.number("knots", 0, 1e7));
  if (count == 0) return {};
  std::vector<double> times = file.numbers("knot_times", count);
  if (count < 2 || std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) {
    storage::refuse_model("knot_times do not increase");
  }
  return {std::move(times), file.numbers("knot_means", count * dimension)};
}

}  // namespace

void SnapshotModel::save(storage::ModelFile& file) const {
  file.metadata["model_type"] = k_type;
  normalisation.scaling.save(file);
  std::vector<double> moves(normalisation.scaling.scale.size());
  for (const std::size_t c : normalisation.moving) moves[c] = 1;
  file.set_numbers("moves", moves);
  file.set_numbers("time_span", std::vector{normalisation.first_time, normalisation.span_end});
  file.set_number("last_time", normalisation.last_time);

  const sde::DriftShape& shape = sde.shape;
  file.set_number("degree", shape.degree);
  file.set_number("uncoupled", shape.uncoupled ? 1 : 0);
  file.set_number("time_dependent", shape.timed ? 1 : 0);
  file.set_number("depth", static_cast<double>(shape.hidden.size()));
  file.set_number("width", shape.hidden.empty() ? 1 : shape.hidden.front());
  file.set_number("step", sde.step);
  file.set_numbers("lowest", std::vector<double>(sde.lowest.begin(), sde.lowest.end()));
  file.set_numbers("highest", std::vector<double>(sde.highest.begin(), sde.highest.end()));
  file.set_number("knots", static_cast<double>(sde.mean_path.times().size()));
  file.set_numbers("knot_times", sde.mean_path.times());
  file.set_numbers("knot_means", sde.mean_path.means());
  file.store(sde.parameters);
}

SnapshotModel SnapshotModel::load(const storage::ModelFile& file, std::size_t coordinates) {
  const Normalisation normalisation = load_normalisation(file, coordinates);
  SnapshotModel model{normalisation, load_shape(file, normalisation.dimension())};
  sde::Sde& sde = model.sde;
  sde.span = normalisation.scale_time(normalisation.last_time);
  const auto load_bounds = [&](const char* key, std::vector<float>& bounds) {
    std::ranges::transform(file.numbers(key, bounds.size()), bounds.begin(), [](double bound) {
      return static_cast<float>(std::clamp(bound, -1e30, 1e30));
    });
  };
  load_bounds("lowest", sde.lowest);
  load_bounds("highest", sde.highest);
  sde.mean_path = load_mean_path(file, normalisation.dimension());
  file.restore(sde.parameters);
  if (!std::ranges::all_of(model.sigma(), [](double sigma) { return std::isfinite(sigma); })) {
    storage::refuse_model("sigma is not finite");
  }
  return model;
}

}  // namespace driftline::snapshots
