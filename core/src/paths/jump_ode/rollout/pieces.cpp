#include "paths/jump_ode/rollout/pieces.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::paths {
namespace {

// A warm-up is at least both of these. Training shows the model under three horizons of history.
constexpr double k_warm_up_horizons = 16;
constexpr std::size_t k_warm_up_rows = 512;

// What the model makes of a coordinate that goes unseen for more rows may outlast a warm-up.
constexpr std::size_t k_longest_unseen = 32;

constexpr std::size_t k_warm_ups_a_piece = 8;

bool forgets(const JumpOde& model) {
  return !model.shape.published() && model.shape.signature == 0 && model.timing.span == 0;
}

}  // namespace

void cut_path(const JumpOde& model, const table::Dataset& data, std::size_t path,
              std::size_t inputs_end, std::vector<Piece>& pieces) {
  const std::size_t first = data.starts[path];
  const std::size_t end = data.starts[path + 1];
  pieces.push_back({path, first, first, end});
  if (!forgets(model) || inputs_end - first < k_warm_ups_a_piece * k_warm_up_rows) return;

  const double warm_up_time = k_warm_up_horizons * model.timing.horizon_steps * model.timing.step;
  std::vector<std::size_t> last_seen(model.shape.coordinates, end);  // `end` until it is seen
  std::size_t regular_from = first;
  std::size_t warm_up = first;
  for (std::size_t row = first + 1; row < inputs_end; ++row) {
    for (std::size_t c = 0; c < last_seen.size(); ++c) {
      if (last_seen[c] + k_longest_unseen < row) regular_from = row;
      if (!std::isnan(data.row(row - 1)[c])) last_seen[c] = row - 1;
    }
    while (warm_up + k_warm_up_rows < row &&
           data.times[row] - data.times[warm_up + 1] >= warm_up_time) {
      ++warm_up;
    }
    if (row - pieces.back().first < k_warm_ups_a_piece * (row - warm_up)) continue;
    if (warm_up < regular_from) continue;
    pieces.back().end = row;
    pieces.push_back({path, warm_up, row, end});
  }
}

}  // namespace driftline::paths
