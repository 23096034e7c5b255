#include "transport/simplex.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>

namespace driftline::transport {
namespace {

constexpr int k_arcs_per_row = 20;  // One pass over the matrix shortlists this many.
constexpr int k_fewest_to_guess = 200;

// The network simplex, pivoting on a shortlist of arcs that is renewed from the whole matrix until
// no arc pays. Nodes are the rows, then the columns, then a root that starts as everyone's parent.
// A row's arc in the tree points to its parent, a column's from it. The tree is held in preorder,
// so that a subtree is one stretch of an array.
class Simplex {
 public:
  // This solves for the first rows and columns of a matrix whose rows are `stride` apart.
  Simplex(std::span<const float> costs, std::size_t stride, int rows, int columns)
      : costs_(costs),
        stride_(stride),
        rows_(rows),
        columns_(columns),
        root_(rows + columns),
        nodes_(root_ + 1, {root_, 1, rows}),
        order_(root_ + 1),
        position_(root_ + 1),
        potential_(root_ + 1) {
    const double dearest = *std::ranges::max_element(costs);
    tolerance_ = 1e-11 * dearest;
    for (int row = 0; row < rows; ++row) {
      nodes_[row].flow = columns;
      potential_[row] = 2 * dearest + std::numeric_limits<float>::min();
    }
    nodes_[root_] = {-1, root_ + 1, 0};
    std::iota(order_.begin() + 1, order_.end(), 0);
    order_[0] = root_;
    for (int place = 0; place <= root_; ++place) position_[order_[place]] = place;
  }

  void solve() {
    extend_shortlist(potential_);
    if (std::min(rows_, columns_) >= k_fewest_to_guess && neglects_columns()) guess_shortlist();
    add_feasible_arcs();
    do {
      exhaust_shortlist();
    } while (extend_shortlist(potential_));
  }

  [[nodiscard]] std::vector<Shipment> plan() const {
    std::vector<Shipment> plan;
    const double total = static_cast<double>(rows_) * columns_;
    for (int node = 0; node < root_; ++node) {
      const auto [parent, size, flow] = nodes_[node];
      if (flow == 0 || parent == root_) continue;
      plan.push_back({std::min(node, parent), std::max(node, parent) - rows_, flow / total});
    }
    return plan;
  }

 private:
  struct Node {
    int parent;
    int size;  // This counts the nodes of its subtree.
    int flow;  // The arc to its parent carries this, in units of 1 / (rows * columns).
  };
  struct Arc {
    int from;
    int to;
    float cost;
  };

  [[nodiscard]] double reduced(const Arc& arc) const {
    return arc.cost - potential_[arc.from] + potential_[arc.to];
  }

  [[nodiscard]] const float* costs(int row) const { return &costs_[row * stride_]; }

  // Where two clouds lie apart, every row's cheapest arcs go to the same few columns.
  [[nodiscard]] bool neglects_columns() const {
    std::vector<std::size_t> arcs(columns_);
    for (const Arc& arc : shortlist_) ++arcs[arc.to - rows_];
    const auto neglected = [&](std::size_t count) {
      return 2 * count * columns_ < shortlist_.size();
    };
    return std::ranges::count_if(arcs, neglected) > columns_ / 12;
  }

  // Until the shortlist holds some whole plan, the prices are the root's, and point to no good arc.
  void add_feasible_arcs() {
    for (int row = 0; row < rows_; ++row) {
      const std::int64_t mass_before = std::int64_t{row} * columns_;
      const auto last = static_cast<int>((mass_before + columns_ - 1) / rows_);
      for (auto column = static_cast<int>(mass_before / rows_); column <= last; ++column) {
        shortlist_.push_back({row, rows_ + column, costs(row)[column]});
      }
    }
  }

  // A corner of the matrix is a smaller problem of the same kind, if the points are shuffled. Its
  // prices are nearly the whole one's, and so tell most of the arcs that will be needed.
  void guess_shortlist() {
    Simplex corner(costs_, stride_, rows_ / 3, columns_ / 3);
    corner.solve();
    std::vector<double> guess(root_, std::numeric_limits<double>::max());
    double* const prices = &guess[rows_];
    std::fill_n(prices, columns_, std::numeric_limits<double>::lowest());
    for (int row = 0; row < corner.rows_; ++row) {
      const float* cost = costs(row);
      const double potential = corner.potential_[row];
      for (int column = 0; column < columns_; ++column) {
        prices[column] = std::max(prices[column], potential - cost[column]);
      }
    }
    shortlist_.clear();
    extend_shortlist(guess);
  }

  bool extend_shortlist(const std::vector<double>& potential) {
    const std::size_t before = shortlist_.size();
    const double* column_potential = &potential[rows_];
    for (int row = 0; row < rows_; ++row) {
      const float* cost = costs(row);
      std::array<std::pair<double, int>, k_arcs_per_row> best;
      best.fill({potential[row] - 2 * tolerance_, -1});
      double bar = best.back().first;
      for (int column = 0; column < columns_; ++column) {
        const double price = cost[column] + column_potential[column];
        if (price >= bar) [[likely]] {
          continue;
        }
        int place = k_arcs_per_row - 1;
        for (; place > 0 && best[place - 1].first > price; --place) best[place] = best[place - 1];
        best[place] = {price, column};
        bar = best.back().first;
      }
      for (const auto& [price, column] : best) {
        if (column >= 0) shortlist_.push_back({row, rows_ + column, cost[column]});
      }
    }
    return shortlist_.size() > before;
  }

  // Pivots on the best arc of each block in turn, until a whole round finds none.
  void exhaust_shortlist() {
    const std::size_t count = shortlist_.size();
    const auto block = static_cast<std::size_t>(std::sqrt(count)) / 4 + 1;
    for (std::size_t first = 0, idle = 0; idle < count;) {
      const std::size_t end = std::min(first + block, count);
      double best = -tolerance_;
      std::size_t entering = count;
      for (std::size_t arc = first; arc < end; ++arc) {
        const double gain = reduced(shortlist_[arc]);
        entering = gain < best ? arc : entering;
        best = std::min(gain, best);
      }
      idle = entering < count ? 0 : idle + end - first;
      if (entering < count) pivot(shortlist_[entering], best);
      first = end % count;
    }
  }

  void pivot(const Arc& arc, double gain) {
    // Ties go to the last blocking arc round the cycle, which rules out cycling (Cunningham).
    int row_side = arc.from, column_side = arc.to;
    int row_block = -1, column_block = -1;
    int row_slack = std::numeric_limits<int>::max(), column_slack = row_slack;
    row_path_.clear();
    column_path_.clear();
    while (row_side != column_side) {
      if (nodes_[row_side].size < nodes_[column_side].size) {
        if (row_side < rows_ && nodes_[row_side].flow < row_slack) {
          row_slack = nodes_[row_side].flow;
          row_block = static_cast<int>(row_path_.size());
        }
        row_path_.push_back(row_side);
        row_side = nodes_[row_side].parent;
      } else {
        if (column_side >= rows_ && nodes_[column_side].flow <= column_slack) {
          column_slack = nodes_[column_side].flow;
          column_block = static_cast<int>(column_path_.size());
        }
        column_path_.push_back(column_side);
        column_side = nodes_[column_side].parent;
      }
    }
    const int flow = std::min(row_slack, column_slack);
    if (flow > 0) {
      for (const int node : row_path_) nodes_[node].flow += node < rows_ ? -flow : flow;
      for (const int node : column_path_) nodes_[node].flow += node < rows_ ? flow : -flow;
    }
    if (row_slack < column_slack) {
      regraft(row_path_, row_block, column_path_, arc.to, flow, gain);
    } else {
      regraft(column_path_, column_block, row_path_, arc.from, flow, -gain);
    }
  }

  // Cuts the tree above path[cut], and hangs that subtree by path[0] from `parent`.
  void regraft(const std::vector<int>& path, int cut, const std::vector<int>& other_path,
               int parent, int flow, double shift) {
    const int first = position_[path[cut]];
    const int size = nodes_[path[cut]].size;
    const int target = position_[parent] + 1;
    for (std::size_t above = cut + 1; above < path.size(); ++above) {
      nodes_[path[above]].size -= size;
    }
    for (const int node : other_path) nodes_[node].size += size;

    moved_.clear();
    const auto order = order_.begin();
    int inner_first = position_[path[0]], inner_size = 0;
    for (int step = 0; step <= cut; ++step) {
      const int node = path[step];
      const Node old = nodes_[node];
      moved_.insert(moved_.end(), order + position_[node], order + inner_first);
      moved_.insert(moved_.end(), order + inner_first + inner_size,
                    order + position_[node] + old.size);
      nodes_[node] = {parent, size - inner_size, flow};
      parent = node;
      flow = old.flow;
      inner_first = position_[node];
      inner_size = old.size;
    }
    for (const int node : moved_) potential_[node] += shift;

    if (target <= first) {
      std::copy_backward(order + target, order + first, order + first + size);
      std::ranges::copy(moved_, order + target);
    } else {
      std::ranges::copy(moved_, std::copy(order + first + size, order + target, order + first));
    }
    const int end = std::max(target, first + size);
    for (int place = std::min(target, first); place < end; ++place) {
      position_[order_[place]] = place;
    }
  }

  std::span<const float> costs_;
  std::size_t stride_;
  int rows_, columns_, root_;
  double tolerance_ = 0;
  std::vector<Node> nodes_;
  std::vector<int> order_, position_;
  std::vector<double> potential_;
  std::vector<Arc> shortlist_;
  std::vector<int> row_path_, column_path_, moved_;
};

}  // namespace

std::vector<Shipment> cheapest_plan(std::span<const float> costs, int rows, int columns) {
  Simplex simplex(costs, columns, rows, columns);
  simplex.solve();
  return simplex.plan();
}

}  // namespace driftline::transport
