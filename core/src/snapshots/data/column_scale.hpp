#pragma once

#include <string>
#include <vector>

#include "base/random.hpp"
#include "driftline/options.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::snapshots {

// A warp is a change of variable y = f(x). Constant noise in y is noise of sigma / f'(x) in x (the
// Lamperti transform), so `root` gives sigma * sqrt(x), `log` sigma * x, and `logit` sigma * x * (1
// - x).
enum class Warp { none, root, log, logit };

// This is the scale on which the model sees one coordinate, and the values that the coordinate can
// take.
struct ColumnScale {
  // Spreads a whole number evenly over the values that round to it (dequantisation), since an SDE
  // has no atoms. Other values stay as they are.
  [[nodiscard]] double dequantise(double x, base::Random& random) const;

  // A value that the warp cannot take, such as 0 for `log`, is read as the nearest usual one.
  [[nodiscard]] double apply(double x) const;
  [[nodiscard]] double undo(double y) const;

  // These return the first and second derivatives of x in y, at x.
  [[nodiscard]] double slope(double x) const;
  [[nodiscard]] double curvature(double x) const;

  // These write y, and the way that the noise grows with x, in terms of the coordinate's name.
  [[nodiscard]] std::string warped_name(const std::string& name) const;
  [[nodiscard]] std::string noise_name(const std::string& name) const;

  Domain domain = Domain::real;
  Warp warp = Warp::none;
  double shift = 0;  // This is added before a root or a logarithm, for columns that hold zeros.
  double least = 1;  // This stands for a zero that is still left after that.
};

// Chooses the warp under which one coordinate's snapshots look most nearly normal, as Box and Cox
// (1964) do. The identity is kept unless the evidence against it is clear.
[[nodiscard]] ColumnScale choose_scale(const table::Dataset& data, std::size_t column,
                                       Domain domain);

}  // namespace driftline::snapshots
