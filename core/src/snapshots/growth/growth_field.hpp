#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nn/tape.hpp"
#include "storage/model_file.hpp"

namespace driftline::snapshots {

// This is the rate r(x, t) at which members multiply, or die where it is negative, in the model's
// units. It is a small network of a point's coordinates, its covariates and the time.
class GrowthField {
 public:
  // These rates are known at some points.
  struct Examples {
    void add(std::span<const float> point, double time, double rate);

    std::vector<float> points;
    std::vector<double> times, rates;
  };

  // Fits the examples by least squares. `span` is the last training time.
  [[nodiscard]] static GrowthField fit(const Examples& examples, double span, std::uint64_t seed);

  // `width` counts the coordinates and the covariates. A file without growth gives nothing.
  [[nodiscard]] static std::optional<GrowthField> load(const storage::ModelFile& file, int width,
                                                       double span);
  static void save(const std::optional<GrowthField>& field, storage::ModelFile& file);

  [[nodiscard]] std::size_t parameter_count() const { return parameters_.count(); }

  // Returns the rate at each of `points`, which are rows of `width` numbers. Outside the training
  // times the rates stay as they were at the nearest of them.
  [[nodiscard]] std::vector<double> rates(std::span<const float> points, double time) const;

 private:
  GrowthField(int width, double span, double unit);
  void write_input(const float* point, double time, float* input) const;

  int width_;
  double span_;
  double unit_;  // The network's output is in this unit.
  nn::Parameters parameters_;
  nn::Network network_;
};

}  // namespace driftline::snapshots
