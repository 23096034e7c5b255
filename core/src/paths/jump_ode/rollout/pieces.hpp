#pragma once

#include <cstddef>
#include <vector>

#include "paths/jump_ode/model/jump_ode.hpp"

namespace driftline::paths {

// The rows of a path from `first` up to `end`, and the times among them. The model reaches them by
// starting afresh at row `warm_up`.
struct Piece {
  std::size_t path;
  std::size_t warm_up;
  std::size_t first;
  std::size_t end;
};

// Appends a path's pieces, which is one unless it is a long series. The filter's memory fades, so
// such a series can be cut: its pieces run side by side, and only where something is asked of them.
// A cut depends on earlier rows alone, and none is made from row `inputs_end` on.
void cut_path(const JumpOde& model, const table::Dataset& data, std::size_t path,
              std::size_t inputs_end, std::vector<Piece>& pieces);

}  // namespace driftline::paths
