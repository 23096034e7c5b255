#include "sde/families.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace driftline::sde {

int affordable_degree(int variables) { return variables <= 3 ? 3 : variables <= 6 ? 2 : 1; }

std::optional<DriftFamily> asked_family(const Options& options) {
  const bool sized = options.width || options.depth;
  if (options.degree &&
      (sized || options.drift.value_or(DriftFamily::polynomial) != DriftFamily::polynomial)) {
    base::refuse_option("option `degree` is for drift=polynomial alone");
  }
  if (sized && options.drift.value_or(DriftFamily::network) != DriftFamily::network) {
    base::refuse_option("options `width` and `depth` are for drift=network alone");
  }
  if (options.degree) return DriftFamily::polynomial;
  return sized ? DriftFamily::network : options.drift;
}

std::vector<DriftShape> drift_shapes(const Options& options, int dimension, int covariates) {
  const std::optional<DriftFamily> family = asked_family(options);
  const auto allowed = [&](DriftFamily one) { return family.value_or(one) == one; };
  const auto hidden = [&](int width) {
    return std::vector<int>(options.depth.value_or(2), options.width.value_or(width));
  };
  const DriftShape affine{.dimension = dimension,
                          .timed = options.time_dependent.value_or(false),
                          .covariates = covariates};
  std::vector<DriftShape> shapes;
  if (!family && !affine.timed) shapes.emplace_back(affine).degree = 0;
  if (allowed(DriftFamily::affine)) {
    shapes.emplace_back(affine).uncoupled = true;
    if (dimension > 1) shapes.push_back(affine);
  }
  const int affordable = affordable_degree(affine.variables());
  if (allowed(DriftFamily::polynomial) && (family || affordable > 1)) {
    shapes.emplace_back(affine).degree = options.degree.value_or(std::max(affordable, 2));
  }
  if (allowed(DriftFamily::network)) {
    if (!affine.timed) shapes.emplace_back(affine).hidden = hidden(32);
    if (options.time_dependent.value_or(true)) {
      shapes.emplace_back(affine).hidden = hidden(48);
      shapes.back().timed = true;
    }
  }
  return shapes;
}

}  // namespace driftline::sde
