// This file describes a snapshot model by its file, its noise and its formula.
#include <algorithm>
#include <cmath>

#include "sde/sde_file.hpp"
#include "snapshots/snapshot_model.hpp"
#include "table/dataset/results.hpp"

namespace driftline::snapshots {

void SnapshotModel::save(storage::ModelFile& file) const {
  file.metadata["model_type"] = k_type;
  normalisation.save(file);
  sde::save_sde(sde, file);
  GrowthField::save(growth, file);
}

SnapshotModel SnapshotModel::load(const storage::ModelFile& file, const table::Schema& schema) {
  const Normalisation normalisation = Normalisation::load(file, schema);
  const int dimension = normalisation.dimension(), covariates = normalisation.covariates();
  const double span = normalisation.scale_time(normalisation.last_time);
  SnapshotModel model{normalisation, sde::load_sde(file, dimension, covariates),
                      GrowthField::load(file, dimension + covariates, span)};
  model.sde.span = span;
  if (!std::ranges::all_of(model.sigma(), [](double sigma) { return std::isfinite(sigma); })) {
    storage::refuse_model("sigma is not finite");
  }
  return model;
}

std::vector<double> SnapshotModel::sigma() const {
  std::vector<double> sigma(normalisation.coordinates());
  const nn::Floats scaled = sde.sigma();
  for (int k = 0; k < normalisation.dimension(); ++k) {
    const std::size_t c = normalisation.moving[k];
    // A noise of 1 in sqrt(x) is one of 2 sqrt(x) in x.
    const double factor = normalisation.scales[c].warp == Warp::root ? 2 : 1;
    sigma[c] = factor * scaled[k] * normalisation.sigma_unit(k) /
               std::pow(normalisation.scaling.scale[c], sde.diffusion.power[k]);
  }
  return sigma;
}

std::string SnapshotModel::formula(const table::Schema& schema) const {
  if (!sde.network.empty()) return "";
  std::vector<std::string> drifts(schema.coordinates.size(), "0");
  for (int k = 0; std::string& drift : sde::drift_formulas(sde, normalisation.variables(schema),
                                                           normalisation.time_unit())) {
    drifts[normalisation.moving[k++]] = std::move(drift);
  }
  std::string text;
  for (std::size_t c = 0; c < drifts.size(); ++c) {
    text += (c == 0 ? "d" : "\nd") + normalisation.scales[c].warped_name(schema.coordinates[c]) +
            "/dt = " + drifts[c];
  }
  return text;
}

std::string SnapshotModel::noise_formula(const table::Schema& schema) const {
  std::vector<ColumnScale> scales = normalisation.scales;
  for (int k = 0; k < normalisation.dimension(); ++k) {
    if (const float power = sde.diffusion.power[k]; power > 0)
      scales[normalisation.moving[k]].warp = power < 1 ? Warp::root : Warp::log;
  }
  if (std::ranges::count(scales, Warp::none, &ColumnScale::warp) == std::ssize(scales)) return "";
  const std::vector<double> sigmas = sigma();
  std::string text;
  for (std::size_t c = 0; c < scales.size(); ++c) {
    const std::string& name = schema.coordinates[c];
    text +=
        (c == 0 ? "noise of " : "\nnoise of ") + name + " = " + table::rounded_text(sigmas[c], 4);
    if (scales[c].warp != Warp::none) text += "*" + scales[c].noise_name(name);
  }
  return text;
}

}  // namespace driftline::snapshots
