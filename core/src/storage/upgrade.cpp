#include "storage/upgrade.hpp"

#include <algorithm>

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

void upgrade_paths_to_3(ModelFile& file) { file.metadata["model_type"] = "jump-ode"; }

}  // namespace

void upgrade(ModelFile& file, int version) {
  if (file.metadata.contains("checkpoint")) return;  // Only its own release resumes a checkpoint.
  if (version < 2) upgrade_to_2(file);
  if (version < 3) (holds_snapshots(file) ? upgrade_snapshots_to_3 : upgrade_paths_to_3)(file);
}

}  // namespace driftline::storage
