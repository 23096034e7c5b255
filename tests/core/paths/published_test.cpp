#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "paths/jump_ode/rollout/schedule.hpp"
#include "paths/jump_ode/training/loss.hpp"

namespace driftline::paths::jump_ode {
namespace {

using nlohmann::json;

json load_case(int index) {
  return json::parse(std::ifstream(FIXTURES "/jump_ode.json")).at(index);
}

// For each input of a network's first layer, its place in the order that the paper lists them.
std::vector<int> paper_order(const Shape& shape, const std::string& network, int inputs) {
  std::vector<int> order(inputs);
  std::iota(order.begin(), order.end(), 0);
  if (network == "readout") return order;
  const int d = shape.coordinates;
  std::rotate(order.begin(), order.begin() + d, order.begin() + d + shape.latent);
  if (network == "field" && shape.feedback) {
    std::rotate(order.begin() + d + shape.latent, order.end() - d, order.end());
  }
  return order;
}

template <class Visit>
void each_weight(const JumpOde& model, const json& numbers, Visit visit) {
  for (const nn::Layer& layer : model.parameters.layers()) {
    const std::string network = layer.name.substr(0, layer.name.size() - 2);
    const bool first = layer.name.back() == '0';
    const std::vector<int> order =
        paper_order(model.shape, first ? network : "readout", layer.inputs);
    for (int o = 0; o < layer.outputs; ++o) {
      const json& row = numbers[network][first ? "W1" : "W2"][o];
      ASSERT_EQ(row.size(), order.size());
      for (int i = 0; i < layer.inputs; ++i) {
        visit(layer.offset + i * layer.stride() + o, row[order[i]].get<double>());
      }
      visit(layer.bias_offset() + o, numbers[network][first ? "b1" : "b2"][o].get<double>());
    }
  }
}

JumpOde model_of(const json& fixture) {
  JumpOde model(
      {.architecture = Architecture::published,
       .coordinates = fixture["dimension"],
       .latent = fixture["latent"],
       .width = fixture["width"],
       .depth = 1,
       .signature = fixture["signature_level"],
       .feedback = fixture["output_feedback"],
       .masked = fixture["mask_input"]},
      {.step = fixture["step"], .span = 100, .horizon_steps = 100, .unit = fixture["step"]},
      training::Scaling::identity(fixture["dimension"]), {});
  each_weight(model, fixture["weights"], [&](std::size_t at, double value) {
    model.parameters.values()[at] = static_cast<float>(value);
  });
  model.parameters.refresh();
  return model;
}

ScaledRows rows_of(const JumpOde& model, const json& fixture) {
  ScaledRows rows(model.shape, model.scaling);
  for (const json& path : fixture["paths"]) {
    for (const json& observation : path) {
      std::vector<double> row;
      for (const json& value : observation["value"]) {
        row.push_back(value.is_null() ? NAN : double(value));
      }
      rows.append(row, false);
    }
  }
  return rows;
}

class Published : public testing::TestWithParam<int> {
 protected:
  json fixture = load_case(GetParam());
  bool inputs_used = fixture["inputs_used"];
  JumpOde model = model_of(fixture);
  ScaledRows rows = rows_of(model, fixture);
  Schedule schedule{model, rows};
  Rollout rollout{model};
  std::vector<PathState> paths;
};

TEST_P(Published, ForecastsMatchTheFixture) {
  std::size_t row = 0;
  const std::size_t times = fixture["forecast"][0].size();
  for (const json& path : fixture["paths"]) {
    schedule.begin();
    std::size_t next = 0;
    for (std::size_t i = 0; i < times; ++i) {
      const double time = static_cast<double>(i) * model.timing.step;
      if (next < path.size() && path[next]["time"] == time) {
        schedule.add_row(time, row + next, {.input = inputs_used || next == 0});
        ++next;
      }
      schedule.request(time);
    }
    row += path.size();
  }
  rollout.forward(schedule.assign(paths));
  std::vector<std::size_t> seen(schedule.paths());
  for (int i = -1; const Visit& visit : rollout.visits()) {
    const float* forecast = rollout.before[++i];
    if (!visit.point->reported) continue;
    const json& expected = fixture["forecast"][visit.path][seen[visit.path]++];
    for (int c = 0; c < model.shape.coordinates; ++c) EXPECT_NEAR(forecast[c], expected[c], 1e-4);
  }
  EXPECT_EQ(seen, std::vector(schedule.paths(), times));
}

TEST_P(Published, LossAndGradientMatchTheFixture) {
  std::size_t row = 0;
  for (const json& path : fixture["paths"]) {
    schedule.begin();
    for (const json& observation : path) {
      const bool later = schedule.started();
      schedule.add_row(observation["time"], row++,
                       {.input = inputs_used || !later, .reported = later});
    }
  }
  nn::Floats gradient(model.parameters.values().size());
  const std::span<PathState> assign = schedule.assign(paths);
  rollout.forward(assign, {.gradient = gradient.data(), .read_after = true});
  const PerClass weights{1.F / static_cast<float>(schedule.paths())};
  const LossSums sums =
      measure_loss(Loss::paper, rollout, schedule.paths(), model.shape.coordinates, &weights);
  rollout.backward(assign);
  EXPECT_NEAR(sums.loss / sums.count, fixture["loss"], 1e-4);
  each_weight(model, fixture["gradient"],
              [&](std::size_t at, double expected) { EXPECT_NEAR(gradient[at], expected, 1e-4); });
}

INSTANTIATE_TEST_SUITE_P(Cases, Published, testing::Values(0, 1, 2));

}  // namespace
}  // namespace driftline::paths::jump_ode
