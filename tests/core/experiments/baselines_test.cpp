#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "driftline/systems.hpp"
#include "experiments/baselines/adversarial.hpp"
#include "experiments/baselines/clouds.hpp"
#include "experiments/baselines/flow_matching.hpp"
#include "experiments/baselines/kalman.hpp"

namespace driftline::experiments {
namespace {

TEST(Rivals, LearnACloudThatMovesAndSpreads) {
  base::Random random(1);
  Table table{{{"time"}, {"x"}}};
  for (int i = 0; i < 600; ++i) {
    table.columns[0].cells.push_back(i % 2);
    table.columns[1].cells.push_back(i % 2 == 0 ? random.normal() : 5 + 2 * random.normal());
  }
  for (const Rival& rival : k_rivals) {
    const Table moved = generate(rival.generator, table, cloud_at(table, 0), {1}, 1, 600).front();
    const SnapshotScore score = score_cloud(moved, cloud_at(table, 1));
    EXPECT_LT(score.w1, 0.5) << rival.label;
    EXPECT_NEAR(score.spread, 1, 0.25) << rival.label;
  }
}

TEST(VolumeKalman, RecoversTheModelThatMadeItsData) {
  base::Random random(1);
  Days days(150, std::vector<double>(10));
  double level = 0, deviation = 0, squares = 0, products = 0;
  for (std::vector<double>& day : days) {
    const double next = 0.7 * level + 0.5 * random.normal();
    squares += level * level;
    products += level * next;
    level = next;
    for (int bin = 0; bin < 10; ++bin) {
      deviation = 0.6 * deviation + 0.3 * random.normal();
      day[bin] = 10 - 0.2 * bin + level + deviation + 0.1 * random.normal();
    }
    day[4] = NAN;
  }
  const VolumeKalman model = VolumeKalman::fit(days);
  EXPECT_NEAR(model.persistence[0], products / squares, 0.04);  // as these 150 days have it
  EXPECT_NEAR(model.persistence[1], 0.6, 0.12);
  EXPECT_NEAR(model.innovation[0], 0.25, 0.06);
  EXPECT_NEAR(model.innovation[1] + model.noise, 0.1, 0.015);
  EXPECT_NEAR(model.effects[0] - model.effects[4], 0.8, 0.1);
}

TEST(VolumeKalman, PredictsAWorkedCaseFromEarlierBinsAlone) {
  // The first bin's level and deviation have variances 1.25 and 0.25, and the noise 0.5.
  const VolumeKalman model{{0.5, 0.5}, {1, 0}, 0.5, {10, 20}};
  const Days predictions = model.predict({{12, 1000}});
  EXPECT_EQ(predictions[0][0], 10);
  EXPECT_NEAR(predictions[0][1], 20 + 1.25 + 0.5 * 0.25, 1e-12);
}

TEST(FlowMatching, MovesACloudHalfWayAlongAShift) {
  const auto shifted = [](double time) {
    Table table =
        simulate("linear", {.count = 200, .times = "0", .seed = static_cast<std::uint64_t>(time)});
    for (double& cell : table.columns[0].cells) cell = time;
    for (double& cell : table.columns[1].cells) cell += 2 * time;
    return table;
  };
  Table train = shifted(0);
  const Table last = shifted(2);
  for (int c = 0; c < 3; ++c) {
    train.columns[c].cells.insert(train.columns[c].cells.end(), last.columns[c].cells.begin(),
                                  last.columns[c].cells.end());
  }
  EXPECT_LT(score_cloud(flow_match(train, shifted(0), 1, 0, 300), shifted(1)).w1, 0.45);
  EXPECT_GT(score_cloud(shifted(0), shifted(1)).w1, 1.8);
}

}  // namespace
}  // namespace driftline::experiments
