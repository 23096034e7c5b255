#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/random.hpp"
#include "transport/assignment.hpp"
#include "transport/distances.hpp"
#include "transport/simplex.hpp"

namespace driftline::transport {
namespace {

Sample gaussian(std::size_t count, std::size_t dimension, base::Random& random, double mean = 0) {
  Sample sample{dimension, std::vector<double>(count * dimension)};
  for (double& value : sample.values) value = mean + random.normal();
  return sample;
}

TEST(Distances, AgreeWithPot) {
  const auto fixture = nlohmann::json::parse(std::ifstream(FIXTURES "/transport.json"));
  ASSERT_EQ(fixture["cases"].size(), 6U);
  for (const auto& known : fixture["cases"]) {
    const Sample a{known["dimension"], known["a"]};
    const Sample b{known["dimension"], known["b"]};
    EXPECT_NEAR(wasserstein(a, b).value, known["w1"], 1e-7);
    EXPECT_FALSE(wasserstein(a, b).estimated);
    EXPECT_NEAR(wasserstein(a.coordinate(0), b.coordinate(0)), known["first_coordinate"], 1e-12);
    EXPECT_NEAR(energy_distance(a, b), known["energy"], 1e-12);
  }
}

TEST(Distances, OnASlantedLineEqualTheSortedAnswer) {
  base::Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const std::size_t fewest = trial < 28 ? 1 : 600;  // enough to start from a smaller problem
    Sample lines[2] = {gaussian(fewest + random.below(90), 1, random),
                       gaussian(fewest + random.below(90), 1, random, 0.5)};
    Sample planes[2] = {{2, {}}, {2, {}}};
    for (const int side : {0, 1}) {
      for (double& value : lines[side].values) {
        if (trial % 2 == 1) value = std::round(value);  // ties make most pivots degenerate
        planes[side].values.insert(planes[side].values.end(), {0.6 * value, 0.8 * value});
      }
    }
    EXPECT_NEAR(wasserstein(planes[0], planes[1]).value, wasserstein(lines[0], lines[1]).value,
                1e-6);
  }
}

TEST(Distances, OfAShiftAreItsLengthInAnyUnit) {
  base::Random random(2);
  for (const double unit : {1e-60, 1.0, 1e60}) {
    Sample a = gaussian(unit == 1 ? 600 : 60, 2, random);
    for (double& value : a.values) value *= unit;
    Sample b = a;
    for (std::size_t i = 0; i < b.values.size(); ++i) b.values[i] += (i % 2 == 0 ? 3 : 4) * unit;
    EXPECT_NEAR(wasserstein(a, b).value / unit, 5, 1e-6);
    EXPECT_EQ(wasserstein(a, a).value, 0);
  }
  EXPECT_EQ(wasserstein(Sample{2, {1, 2, 1, 2}}, Sample{2, {1, 2}}).value, 0);
}

TEST(Distances, PastTheLimitAreLabelledEstimates) {
  base::Random random(3);
  const Sample a = gaussian(400, 2, random);
  const Sample b = gaussian(300, 2, random, 2);
  const Distance estimate = wasserstein(a, b, 200 * 200);
  EXPECT_TRUE(estimate.estimated);
  EXPECT_NEAR(estimate.value, wasserstein(a, b).value, 0.2);
}

TEST(Assignment, CostsWhatTheSimplexFinds) {
  base::Random random(4);
  Assignment assignment;
  for (int trial = 0; trial < 30; ++trial) {
    const int count = 1 + static_cast<int>(random.below(70));
    const int dimension = 1 + trial % 5;
    const int stride = dimension + 2;
    std::vector<float> from(count * stride), to(count * stride), costs(count * count);
    for (float& value : from) {
      value = trial % 3 == 0 ? std::round(random.normal()) : random.normal();
    }
    for (float& value : to) value = trial % 10 == 0 ? 1 : 3 + 2 * random.normal();
    for (int i = 0; i < count * count; ++i) {
      for (int k = 0; k < dimension; ++k) {
        costs[i] += std::pow(from[i / count * stride + k] - to[i % count * stride + k], 2.F);
      }
    }
    double least = 0;
    for (const auto& [i, j, mass] : cheapest_plan(costs, count, count)) {
      least += mass * costs[i * count + j];
    }
    const auto partners = assignment.match(from.data(), to.data(), count, dimension, stride);
    std::vector<int> everyone(count);
    std::iota(everyone.begin(), everyone.end(), 0);
    ASSERT_TRUE(std::ranges::is_permutation(partners, everyone));
    double cost = 0;
    for (int i = 0; i < count; ++i) cost += costs[i * count + partners[i]];
    EXPECT_NEAR(cost / count, least, 1e-5 * least);
  }
}

}  // namespace
}  // namespace driftline::transport
