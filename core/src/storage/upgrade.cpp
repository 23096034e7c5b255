#include "storage/upgrade.hpp"

#include <algorithm>

#include "table/dataset/dataset.hpp"

namespace driftline::storage {
namespace {

bool holds_snapshots(const ModelFile& file) { return file.metadata.contains("time_span"); }

// Format 1 had no huge gaps, so the last snapshot ended the span of time.
void upgrade_to_2(ModelFile& file) {
  if (holds_snapshots(file)) file.set_number("last_time", file.numbers("time_span", 2).back());
}

// Earlier formats had constant noise on real, unwarped coordinates, and no growth.
void upgrade_snapshots_to_3(ModelFile& file) {
  file.metadata["model_type"] = "snapshot-sde";
  const std::vector<double> moves = file.numbers("moves");
  const std::vector<double> zeros(moves.size() - std::ranges::count(moves, 0.0));
  file.set_numbers("noise_power", zeros);
  file.set_numbers("noise_zero", zeros);
  std::vector<double> warps, fences;
  for (std::size_t c = 0; c < moves.size(); ++c) {
    warps.insert(warps.end(), {0, 0, 1});
    fences.insert(fences.end(), {-1e308, 1e308});
  }
  file.set_numbers("warps", warps);
  file.set_numbers("fences", fences);
  file.set_numbers("domains", std::vector<double>(moves.size()));
  file.set_number("growth_unit", 0);
}

// Earlier formats kept the columns' summaries inside the network, in its scaled units.
void add_profile(ModelFile& file, std::size_t coordinates) {
  const std::size_t columns = std::max(file.numbers("scale").size(), coordinates);
  const std::vector<double> centre = file.numbers("centre", columns);
  std::vector<double> scale = file.numbers("scale", columns);
  scale.resize(coordinates);
  for (const std::string name : {"mean", "lower", "upper"}) {
    std::vector<double> values = file.numbers("population_" + name, coordinates);
    for (std::size_t c = 0; c < coordinates; ++c) values[c] = centre[c] + scale[c] * values[c];
    file.set_numbers("column_" + name, values);
  }
  file.set_numbers("column_resolution", scale);
  const std::vector<double> least = file.numbers("population_least", coordinates);
  const std::vector<double> most = file.numbers("population_most", coordinates);
  for (std::size_t c = 0; c < coordinates; ++c) scale[c] *= least[c] == most[c] ? 0 : 1;
  file.set_numbers("column_deviation", scale);
  // The codes of real and positive are 0 and 1.
  file.metadata["domains"] = file.text("never_negative");
  const double step = file.number("step", 0, 1e300);
  file.set_number("spacing", step * file.number("gap", 0, 1e15));
  file.set_number("horizon", step * file.number("reach", 0, 1e6));
}

// A model of paths was one network, with even solver steps and no test of its inputs.
void upgrade_paths_to_3(ModelFile& file) {
  const std::size_t coordinates = file.numbers("population_mean").size();
  add_profile(file, coordinates);
  file.metadata["model_type"] = file.metadata["members"] = "jump-ode";
  file.set_numbers("blend_weights", std::vector(coordinates, 1.0));
  file.set_number("error_ratio", 0);
  file.set_number("curved", 0);
  std::vector<double> calibration;
  std::vector<double> change_limits;
  for (std::size_t c = 0; c < coordinates; ++c) {
    calibration.insert(calibration.end(), {1, 0});
    change_limits.insert(change_limits.end(), {1e308, 0, 1, -1e308, 1e308});
  }
  file.set_numbers("calibration", calibration);
  file.set_numbers("change_limits", change_limits);
  for (const char* key : {"warp_start", "warp_from", "warp_to"}) file.set_numbers(key, {});
  const table::Schema schema = table::schema_from_json(file.text("schema"));
  for (const char* key : {"condition_least", "condition_most"}) {
    file.set_numbers(key, std::vector(schema.covariates.size() + 1, 0.0));
  }
  file.set_numbers("exposure_weights",
                   std::vector(schema.covariates.size() + schema.events.size(), 0.0));
}

}  // namespace

void upgrade(ModelFile& file, int version) {
  if (file.metadata.contains("checkpoint")) return;  // Only its own release resumes a checkpoint.
  if (version < 2) upgrade_to_2(file);
  if (version < 3) (holds_snapshots(file) ? upgrade_snapshots_to_3 : upgrade_paths_to_3)(file);
}

}  // namespace driftline::storage
