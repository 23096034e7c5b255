#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "paths/caveats.hpp"
#include "storage/model_file.hpp"

// A test for gross errors that needs no model: a value is wild if the path leaps to it, by far more
// than paths ever move, and does not stay there.
namespace driftline::paths {

// How far one coordinate can plausibly move from one measurement to the next.
struct ChangeLimit {
  [[nodiscard]] bool allows(double from, double to, double elapsed) const;

  double most = std::numeric_limits<double>::max();
  bool relative = false;  // The limit is on the change of the logarithm.
  double gap = 1;         // Over gaps longer than this, the limit grows in proportion.
  // A path's first value is held against the nearest one in this range, which is training's.
  double lowest = std::numeric_limits<double>::lowest();
  double highest = std::numeric_limits<double>::max();
};

[[nodiscard]] std::vector<ChangeLimit> find_change_limits(const table::Dataset& data);
void save_change_limits(const std::vector<ChangeLimit>& limits, storage::ModelFile& file);
[[nodiscard]] std::vector<ChangeLimit> load_change_limits(const storage::ModelFile& file,
                                                          std::size_t count);

// Whether leaps come too often to be mistakes. Without them, means and bands would be too low.
[[nodiscard]] inline bool are_common(std::size_t leaps, std::size_t values) {
  return leaps > 3 + values / 200;
}

// Empties the wild cells of a training table, judging each by its neighbours on both sides. Where
// leaps are common, it raises the limit instead. The limits get the range of what is left.
[[nodiscard]] std::set<WildCell> remove_wild_values(table::Dataset& data,
                                                    std::vector<ChangeLimit>& limits);

// Judges one coordinate's values as they come, for a model that cannot do so itself.
class WildScreen {
 public:
  // A leap is set aside once. If the next value has not come back, the path has really moved.
  [[nodiscard]] bool accepts(const ChangeLimit& limit, double time, double value);

  // Call this after an event, which may move the path by any amount.
  void forget() {
    *this = {};
    first_ = false;
  }

 private:
  double value_ = NAN;
  double time_ = 0;
  bool doubted_ = false;
  bool first_ = true;
};

}  // namespace driftline::paths
