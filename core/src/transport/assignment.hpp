#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driftline::transport {

// Pairs two batches of equal size at the least total squared distance. Keeps its buffers, so
// repeated calls allocate nothing.
class Assignment {
 public:
  // Each batch is `count` rows of `dimension` finite values, `stride` apart. Returns, for each row
  // of `from`, its partner in `to`.
  std::span<const int> match(const float* from, const float* to, int count, int dimension,
                             int stride);

 private:
  void fill_costs(const float* from, const float* to, int dimension, int stride);
  void augment(int row);
  [[nodiscard]] float* costs(int row) { return &costs_[static_cast<std::size_t>(row) * padded_]; }

  struct Visit {
    int row;
    float offset;  // This plus a reduced cost is the length of a path through the row.
    int column;    // This is the nearest open column after the visit.
    float distance;
  };

  int count_ = 0;
  int padded_ = 0;
  std::vector<float> costs_, from_, to_, prices_, open_prices_, distances_;
  std::vector<int> column_of_, row_of_;
  std::vector<Visit> visits_;
};

}  // namespace driftline::transport
