#include "transport/neighbour_vote.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "nn/kernels.hpp"

namespace driftline::transport {
namespace {

constexpr std::size_t k_vote_block = 64;

// A coordinate's spread within the classes counts as at least this share of its whole spread.
constexpr double k_least_spread = 0.05;

// Leaves the indices of the `count` least values in `heap`.
void find_least(std::span<const float> values, std::size_t count,
                std::vector<std::pair<float, std::size_t>>& heap) {
  heap.clear();
  for (std::size_t i = 0; i < count; ++i) heap.emplace_back(values[i], i);
  std::ranges::make_heap(heap);
  for (std::size_t i = count; i < values.size(); ++i) {
    if (!(values[i] < heap.front().first)) continue;
    std::ranges::pop_heap(heap);
    heap.back() = {values[i], i};
    std::ranges::push_heap(heap);
  }
}

}  // namespace

std::vector<double> weighted_mean(std::span<const double> rows,
                                  std::span<const double> log_weights) {
  std::vector<double> mean(rows.size() / log_weights.size());
  const double largest = std::ranges::max(log_weights);
  double total = 0;
  for (std::size_t i = 0; i < log_weights.size(); ++i) {
    const double weight = log_weights[i] == largest ? 1 : std::exp(log_weights[i] - largest);
    total += weight;
    for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += weight * rows[i * mean.size() + k];
  }
  for (double& sum : mean) sum /= total;
  return mean;
}

NeighbourVote::NeighbourVote(const Sample& points, const Sample& chances,
                             const std::vector<double>& log_weights)
    : chances_{chances.dimension, {}},
      // Few voters need a close vote, which keeps a small class; many can afford a steadier one.
      neighbours_(std::max<std::size_t>(1, std::lround(std::pow(points.size(), 0.75) / 16))),
      voters_(static_cast<int>(points.size()), points.dimension + 1) {
  // In a random order, ties are broken fairly and the search rarely meets a nearer voter.
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  base::Random(0).shuffle(order);
  const Sample shuffled = points.select(order);
  chances_ = chances.select(order);
  for (const std::size_t i : order) log_weights_.push_back(log_weights[i]);
  measure(shuffled);
  for (std::size_t i = 0; i < shuffled.size(); ++i) {
    for (std::size_t k = 0; k < shuffled.dimension; ++k) {
      const auto x = static_cast<float>((shuffled.point(i)[k] - centre_[k]) * gain_[k]);
      voters_[static_cast<std::ptrdiff_t>(k)][i] = -2 * x;
      voters_[static_cast<std::ptrdiff_t>(shuffled.dimension)][i] += x * x;
    }
  }
}

void NeighbourVote::measure(const Sample& points) {
  const auto count = static_cast<double>(points.size());
  for (std::size_t k = 0; k < points.dimension; ++k) {
    const std::vector<double> values = points.coordinate(k);
    const double centre = centre_.emplace_back(std::reduce(values.begin(), values.end()) / count);
    std::vector<double> sums(chances_.dimension), sizes(chances_.dimension);
    double total = 0, between = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      total += (values[i] - centre) * (values[i] - centre);
      for (std::size_t c = 0; c < sums.size(); ++c) {
        sums[c] += chances_.point(i)[c] * (values[i] - centre);
        sizes[c] += chances_.point(i)[c];
      }
    }
    for (std::size_t c = 0; c < sums.size(); ++c) {
      between += sizes[c] > 0 ? sums[c] * sums[c] / sizes[c] : 0;
    }
    const double within =
        std::max(total - between, k_least_spread * k_least_spread * total) / count;
    gain_.push_back(within > 1e-12 ? 1 / std::sqrt(within) : 0);
  }
}

Sample NeighbourVote::vote(const Sample& points, base::Executor& executor) const {
  Sample votes{chances_.dimension, std::vector<double>(points.size() * chances_.dimension)};
  const auto dimension = static_cast<int>(points.dimension);
  const auto voters = static_cast<int>(log_weights_.size());
  executor.run(static_cast<int>((points.size() + k_vote_block - 1) / k_vote_block), [&](int block,
                                                                                        int) {
    const std::size_t first = block * k_vote_block;
    const auto count = static_cast<int>(std::min(k_vote_block, points.size() - first));
    nn::Matrix asked(dimension, count), distances(voters, count);
    for (int row = 0; row < count; ++row) {
      for (int k = 0; k < dimension; ++k) {
        asked[row][k] = static_cast<float>((points.point(first + row)[k] - centre_[k]) * gain_[k]);
      }
    }
    nn::kernels().multiply({.a = asked[0],
                            .a_stride = asked.stride(),
                            .b = voters_[0],
                            .b_stride = voters_.stride(),
                            .c = distances[0],
                            .c_stride = distances.stride(),
                            .rows = count,
                            .columns = voters,
                            .depth = dimension,
                            .bias = voters_[dimension]});
    std::vector<std::pair<float, std::size_t>> nearest;
    Sample ballots{chances_.dimension, {}};
    std::vector<double> log_weights;
    for (int row = 0; row < count; ++row) {
      find_least({distances[row], log_weights_.size()}, neighbours_, nearest);
      std::ranges::sort(nearest);  // Standard libraries order a heap differently.
      ballots.values.clear();
      log_weights.clear();
      for (const auto& [distance, voter] : nearest) {
        ballots.add(chances_.point(voter));
        log_weights.push_back(log_weights_[voter]);
      }
      std::ranges::copy(weighted_mean(ballots.values, log_weights),
                        &votes.values[(first + row) * votes.dimension]);
    }
  });
  return votes;
}

}  // namespace driftline::transport
