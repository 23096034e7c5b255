#pragma once

#include <cstddef>
#include <vector>

#include "paths/jump_ode/model/jump_ode.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths::jump_ode {

// A piece is some of a query's times. The model reaches them by starting afresh at the table's row
// `warm_up`, and needs no row from `end` on.
struct Piece {
  PathQuery query;
  std::size_t warm_up;
  std::size_t end;
};

// Appends a query's pieces, which is one unless its path is a long series. The filter's memory
// fades, so such a series can be cut: its pieces run side by side, and only where something is
// asked of them. A cut depends on earlier rows alone, and none is made among hidden rows.
void cut_query(const JumpOde& model, const table::Dataset& data, const PathQuery& query,
               std::vector<Piece>& pieces);

}  // namespace driftline::paths::jump_ode
