#include "transport/assignment.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "nn/float4.hpp"

namespace driftline::transport {
namespace {

constexpr int k_block = 4 * nn::k_float4_size;
constexpr float k_infinity = std::numeric_limits<float>::infinity();

// Shortens `distances` by the paths through one row, and returns the nearest column.
int relax(const float* costs, const float* prices, float offset, float* distances, int padded) {
  nn::Float4 least = nn::Float4{} + k_infinity;
  nn::Float4 where{};
  for (int block = 0; block < padded; block += k_block) {
    const auto shorten = [&](int j) {
      const nn::Float4 shortest =
          nn::lesser(nn::load(costs + j) - nn::load(prices + j) + offset, nn::load(distances + j));
      nn::store(distances + j, shortest);
      return shortest;
    };
    const nn::Float4 nearest = nn::lesser(
        nn::lesser(shorten(block), shorten(block + nn::k_float4_size)),
        nn::lesser(shorten(block + 2 * nn::k_float4_size), shorten(block + 3 * nn::k_float4_size)));
    where = nearest < least ? nn::Float4{} + static_cast<float>(block) : where;
    least = nn::lesser(nearest, least);
  }
  int lane = 0;
  for (int other = 1; other < nn::k_float4_size; ++other) {
    lane = least[other] < least[lane] ? other : lane;
  }
  const int first = static_cast<int>(where[lane]) + lane;
  int column = first;
  for (int j = first + nn::k_float4_size; j < first + k_block; j += nn::k_float4_size) {
    column = distances[j] == least[lane] ? j : column;
  }
  return column;
}

// Writes a batch one coordinate after another, centred and with a total variance of 1. Neither
// changes the best pairing, and batches that overlap need far shorter augmenting paths.
void standardise(const float* points, int count, int dimension, int stride, int padded,
                 std::vector<float>& out) {
  out.assign(static_cast<std::size_t>(dimension) * padded, 0.0F);
  double squares = 0;
  for (int k = 0; k < dimension; ++k) {
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += points[i * stride + k];
    const double mean = sum / count;
    for (int i = 0; i < count; ++i) {
      const double centred = points[i * stride + k] - mean;
      out[k * padded + i] = static_cast<float>(centred);
      squares += centred * centred;
    }
  }
  const auto factor = static_cast<float>(squares > 1e-30 ? std::sqrt(count / squares) : 0);
  for (float& value : out) value *= factor;
}

}  // namespace

void Assignment::fill_costs(const float* from, const float* to, int dimension, int stride) {
  standardise(from, count_, dimension, stride, padded_, from_);
  standardise(to, count_, dimension, stride, padded_, to_);
  costs_.resize(static_cast<std::size_t>(count_) * padded_);
  for (int i = 0; i < count_; ++i) {
    for (int block = 0; block < padded_; block += k_block) {
      nn::Float4 sums[k_block / nn::k_float4_size] = {};
      for (int k = 0; k < dimension; ++k) {
        for (int part = 0; part < k_block / nn::k_float4_size; ++part) {
          const nn::Float4 gap = nn::load(&to_[k * padded_ + block + part * nn::k_float4_size]) -
                                 from_[k * padded_ + i];
          sums[part] += gap * gap;
        }
      }
      std::memcpy(costs(i) + block, sums, sizeof sums);
    }
  }
}

// Dijkstra's search from an unpaired row to the nearest unpaired column. A price of minus infinity
// closes a column, which keeps the inner loop free of branches.
void Assignment::augment(int row) {
  open_prices_ = prices_;
  distances_.assign(padded_, k_infinity);
  visits_.clear();
  for (float offset = 0;;) {
    const int column = relax(costs(row), open_prices_.data(), offset, distances_.data(), padded_);
    const float distance = distances_[column];
    visits_.push_back({row, offset, column, distance});
    row = row_of_[column];
    if (row < 0) break;
    open_prices_[column] = -k_infinity;
    distances_[column] = k_infinity;
    offset = distance - (costs(row)[column] - prices_[column]);
  }
  for (const Visit& visit : visits_) {
    prices_[visit.column] += visit.distance - visits_.back().distance;
  }

  // The path is short, so finding each column's predecessor again is cheaper than recording it.
  for (int last = static_cast<int>(visits_.size()) - 1; last >= 0;) {
    const int column = visits_[last].column;
    int best = 0;
    float shortest = k_infinity;
    for (int v = 0; v <= last; ++v) {
      const float length = costs(visits_[v].row)[column] + visits_[v].offset;
      best = length < shortest ? v : best;
      shortest = std::min(length, shortest);
    }
    column_of_[visits_[best].row] = column;
    row_of_[column] = visits_[best].row;
    last = best - 1;
  }
}

std::span<const int> Assignment::match(const float* from, const float* to, int count, int dimension,
                                       int stride) {
  count_ = count;
  padded_ = (count + k_block - 1) / k_block * k_block;
  fill_costs(from, to, dimension, stride);
  column_of_.assign(count, -1);
  row_of_.assign(count, -1);

  prices_.assign(padded_, k_infinity);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < padded_; j += nn::k_float4_size) {
      nn::store(&prices_[j], nn::lesser(nn::load(costs(i) + j), nn::load(&prices_[j])));
    }
  }
  std::fill(prices_.begin() + count, prices_.end(), -k_infinity);
  for (int row = 0; row < count; ++row) augment(row);
  return column_of_;
}

}  // namespace driftline::transport
