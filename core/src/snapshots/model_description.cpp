// This file describes a snapshot model by its file, its noise and its formula.
#include <algorithm>
#include <cmath>
#include <map>

#include "sde/sde_file.hpp"
#include "snapshots/snapshot_model.hpp"
#include "table/dataset/results.hpp"

namespace driftline::snapshots {
namespace {

// Returns the variables that each row of the polynomial layer multiplies together. The bias is
// last.
std::vector<std::vector<int>> term_factors(const sde::Sde& sde) {
  std::vector<std::vector<int>> terms;
  terms.reserve(sde.polynomial.inputs() + 1);
  for (int v = 0; v < sde.shape.variables(); ++v) terms.push_back({v});
  for (const auto [term, v] : sde.monomials) {
    std::vector<int> factors = terms[term];
    factors.insert(std::ranges::upper_bound(factors, v), v);
    terms.push_back(std::move(factors));
  }
  terms.emplace_back();
  return terms;
}

double term_scale(const std::vector<int>& factors) {
  return factors.size() > 1 ? std::pow(sde::k_factor_scale, factors.size()) : 1;
}

// Returns the polynomial drift that is left once the covariates have these scaled values.
sde::Sde with_covariates(const sde::Sde& sde, const std::vector<double>& values) {
  sde::DriftShape shape = sde.shape;
  shape.covariates = 0;
  sde::Sde fixed(shape, sde.step);
  std::map<std::vector<int>, std::size_t> rows;
  for (const std::vector<int>& factors : term_factors(fixed)) rows.emplace(factors, rows.size());
  const nn::Layer &from = sde.polynomial.layers.front(), &to = fixed.polynomial.layers.front();
  for (std::size_t row = 0; const std::vector<int>& factors : term_factors(sde)) {
    double factor = term_scale(factors);
    std::vector<int> left;
    for (const int v : factors) {
      if (v >= shape.dimension && v < shape.dimension + sde.shape.covariates) {
        factor *= values[v - shape.dimension];
      } else {
        left.push_back(std::min(v, shape.dimension));  // The time takes the covariates' place.
      }
    }
    for (int k = 0; k < shape.dimension; ++k) {
      fixed.parameters.values()[to.offset + rows.at(left) * to.stride() + k] +=
          static_cast<float>(factor / term_scale(left) *
                             sde.parameters.values()[from.offset + row * from.stride() + k]);
    }
    ++row;
  }
  return fixed;
}

// Writes a line for each coordinate, each with this ending.
std::string drift_lines(const sde::Sde& sde, const std::vector<sde::Variable>& variables,
                        const Normalisation& normalisation, const table::Schema& schema,
                        const std::string& ending) {
  std::vector<std::string> drifts(schema.coordinates.size(), "0");
  for (int k = 0;
       std::string& drift : sde::drift_formulas(sde, variables, normalisation.time_unit())) {
    drifts[normalisation.moving[k++]] = std::move(drift);
  }
  std::string text;
  for (std::size_t c = 0; c < drifts.size(); ++c) {
    text += (c == 0 ? "d" : "\nd") + normalisation.scales[c].warped_name(schema.coordinates[c]) +
            "/dt = " + drifts[c] + ending;
  }
  return text;
}

}  // namespace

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
  std::vector<sde::Variable> variables = normalisation.variables(schema);
  const int levels = normalisation.covariates();
  const bool one_category = levels > 0 && schema.categories.size() == 1 &&
                            table::covariate_column(schema, 0) == schema.categories[0] &&
                            table::covariate_column(schema, levels - 1) == schema.categories[0];
  if (!one_category) return drift_lines(sde, variables, normalisation, schema, "");

  // A formula for each level is easier to read than one in products of their indicators.
  const auto first = variables.begin() + normalisation.dimension();
  variables.erase(first, first + levels);
  std::string text;
  for (int level = 0; level < levels; ++level) {
    std::vector<double> values(levels);
    for (int v = 0; v < levels; ++v) {
      values[v] = normalisation.scaling.apply(normalisation.coordinates() + v, v == level ? 1 : 0);
    }
    text += (level == 0 ? "" : "\n") + drift_lines(with_covariates(sde, values), variables,
                                                   normalisation, schema,
                                                   " if " + schema.covariates[level]);
  }
  return text;
}

std::string SnapshotModel::noise_formula(const table::Schema& schema) const {
  std::vector<ColumnScale> scales = normalisation.scales;
  for (int k = 0; k < normalisation.dimension(); ++k) {
    if (const float power = sde.diffusion.power[k]; power > 0) {
      scales[normalisation.moving[k]].warp = power < 1 ? Warp::root : Warp::log;
    }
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
