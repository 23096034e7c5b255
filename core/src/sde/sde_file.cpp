#include "sde/sde_file.hpp"

#include <algorithm>
#include <functional>

#include "driftline/error.hpp"

namespace driftline::sde {
namespace {

Sde load_shape(const storage::ModelFile& file, int dimension, int covariates) {
  const auto whole = [&](const char* key, double least, double most) {
    return static_cast<int>(file.number(key, least, most));
  };
  try {
    return {{.dimension = dimension,
             .degree = whole("degree", 0, 5),
             .uncoupled = whole("uncoupled", 0, 1) != 0,
             .timed = whole("time_dependent", 0, 1) != 0,
             .hidden = std::vector<int>(whole("depth", 0, 8), whole("width", 1, 2048)),
             .covariates = covariates},
            file.number("step", 1e-12, k_span)};
  } catch (const Error& error) {
    if (error.code() == ErrorCode::bad_model) throw;
    storage::refuse_model(error.what());
  }
}

MeanPath load_mean_path(const storage::ModelFile& file, std::size_t dimension) {
  const auto count = static_cast<std::size_t>(file.number("knots", 0, 1e7));
  if (count == 0) return {};
  std::vector<double> times = file.numbers("knot_times", count);
  if (count < 2 || std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) {
    storage::refuse_model("knot_times do not increase");
  }
  return {std::move(times), file.numbers("knot_means", count * dimension)};
}

}  // namespace

void save_sde(const Sde& sde, storage::ModelFile& file) {
  const auto save_floats = [&](const char* key, const std::vector<float>& values) {
    file.set_numbers(key, std::vector<double>(values.begin(), values.end()));
  };
  const DriftShape& shape = sde.shape;
  file.set_number("degree", shape.degree);
  file.set_number("uncoupled", shape.uncoupled ? 1 : 0);
  file.set_number("time_dependent", shape.timed ? 1 : 0);
  file.set_number("depth", static_cast<double>(shape.hidden.size()));
  file.set_number("width", shape.hidden.empty() ? 1 : shape.hidden.front());
  file.set_number("step", sde.step);
  save_floats("lowest", sde.lowest);
  save_floats("highest", sde.highest);
  save_floats("noise_power", sde.diffusion.power);
  save_floats("noise_zero", sde.diffusion.zero);
  file.set_number("knots", static_cast<double>(sde.mean_path.times().size()));
  file.set_numbers("knot_times", sde.mean_path.times());
  file.set_numbers("knot_means", sde.mean_path.means());
  file.store(sde.parameters);
}

Sde load_sde(const storage::ModelFile& file, int dimension, int covariates) {
  const auto load_floats = [&](const char* key, std::vector<float>& values) {
    std::ranges::transform(file.numbers(key, values.size()), values.begin(), [](double value) {
      return static_cast<float>(std::clamp(value, -1e30, 1e30));
    });
  };
  Sde sde = load_shape(file, dimension, covariates);
  load_floats("lowest", sde.lowest);
  load_floats("highest", sde.highest);
  load_floats("noise_power", sde.diffusion.power);
  load_floats("noise_zero", sde.diffusion.zero);
  sde.mean_path = load_mean_path(file, dimension);
  file.restore(sde.parameters);
  return sde;
}

}  // namespace driftline::sde
