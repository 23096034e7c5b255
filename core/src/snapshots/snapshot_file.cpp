#include <algorithm>
#include <cmath>

#include "sde/sde_file.hpp"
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

}  // namespace

void SnapshotModel::save(storage::ModelFile& file) const {
  file.metadata["model_type"] = k_type;
  normalisation.scaling.save(file);
  std::vector<double> moves(normalisation.scaling.scale.size());
  for (const std::size_t c : normalisation.moving) moves[c] = 1;
  file.set_numbers("moves", moves);
  file.set_numbers("time_span", std::vector{normalisation.first_time, normalisation.span_end});
  file.set_number("last_time", normalisation.last_time);
  sde::save_sde(sde, file);
}

SnapshotModel SnapshotModel::load(const storage::ModelFile& file, std::size_t coordinates) {
  const Normalisation normalisation = load_normalisation(file, coordinates);
  SnapshotModel model{normalisation, sde::load_sde(file, normalisation.dimension(), 0)};
  model.sde.span = normalisation.scale_time(normalisation.last_time);
  if (!std::ranges::all_of(model.sigma(), [](double sigma) { return std::isfinite(sigma); })) {
    storage::refuse_model("sigma is not finite");
  }
  return model;
}

}  // namespace driftline::snapshots
