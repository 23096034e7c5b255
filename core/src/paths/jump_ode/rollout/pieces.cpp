#include "paths/jump_ode/rollout/pieces.hpp"

#include <algorithm>
#include <cmath>

#include "paths/jump_ode/model/components.hpp"

namespace driftline::paths::jump_ode {
namespace {

// A warm-up is at least both of these. Training shows the model under three horizons of history.
constexpr double k_warm_up_horizons = 16;
constexpr std::size_t k_warm_up_rows = 512;

// What the model makes of a coordinate that goes unseen for more rows may outlast a warm-up.
constexpr std::size_t k_longest_unseen = 32;

constexpr std::size_t k_warm_ups_a_piece = 8;

bool forgets(const JumpOde& model) {
  return components(model.shape).traits().state_holds_forecast && model.shape.signature == 0 &&
         model.timing.span == 0;
}

// A piece answers for the times from its row `first` up to the next piece's.
struct Cut {
  std::size_t warm_up;
  std::size_t first;
};

std::vector<Cut> find_cuts(const JumpOde& model, const table::Dataset& data,
                           const PathQuery& query) {
  const std::size_t first = data.starts[query.path];
  const std::size_t end = data.starts[query.path + 1];
  const std::size_t inputs_end = query.inputs_end;
  std::vector<Cut> cuts{{first, first}};
  if (inputs_end - first < k_warm_ups_a_piece * k_warm_up_rows || !forgets(model)) return cuts;

  const double warm_up_time = k_warm_up_horizons * model.timing.horizon_steps * model.timing.step;
  std::vector<std::size_t> last_seen(model.shape.coordinates, end);  // It is `end` until seen.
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
    if (row - cuts.back().first < k_warm_ups_a_piece * (row - warm_up)) continue;
    if (warm_up < regular_from) continue;
    cuts.push_back({warm_up, row});
  }
  return cuts;
}

}  // namespace

void cut_query(const JumpOde& model, const table::Dataset& data, const PathQuery& query,
               std::vector<Piece>& pieces) {
  const std::vector<Cut> cuts = find_cuts(model, data, query);
  const double* const times = data.times.data();
  PathQuery rest = query;
  for (std::size_t i = 0; i < cuts.size() && !rest.times.empty(); ++i) {
    const std::size_t count = std::ranges::partition_point(
                                  rest.times,
                                  [&](double time) {
                                    return i + 1 == cuts.size() ||
                                           !model.timing.not_after(times[cuts[i + 1].first], time);
                                  }) -
                              rest.times.begin();
    if (count == 0) continue;
    const double* end = std::partition_point(
        times + cuts[i].first + 1, times + data.starts[query.path + 1],
        [&](double time) { return model.timing.not_after(time, rest.times[count - 1]); });
    pieces.push_back({rest, cuts[i].warm_up, static_cast<std::size_t>(end - times)});
    pieces.back().query.times = rest.times.first(count);
    rest.times = rest.times.subspan(count);
    rest.first_row += count;
  }
}

}  // namespace driftline::paths::jump_ode
