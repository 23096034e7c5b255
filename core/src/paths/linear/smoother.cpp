#include "paths/linear/smoother.hpp"

#include <algorithm>
#include <limits>

#include "paths/linear/linear_filter.hpp"
#include "paths/query_walk.hpp"

namespace driftline::paths::linear {
namespace {

// One channel's forward pass: a step for each measurement and for each time that was asked for.
class Trace {
 public:
  void add(const ChannelFilter::Step& step, Gaussian* answer) {
    steps_.push_back({step.gap, step.variance, step.innovation, answer});
    vectors_.insert(vectors_.end(), step.loading.begin(), step.loading.end());
    vectors_.insert(vectors_.end(), step.gain.begin(), step.gain.end());
  }

  // Corrects each answer, which holds the filter's forecast, by what was measured after it.
  void backward(ChannelFilter& filter) const {
    if (steps_.empty()) return;
    const auto states = static_cast<Eigen::Index>(vectors_.size() / steps_.size() / 2);
    Eigen::VectorXd score = Eigen::VectorXd::Zero(states);
    Eigen::MatrixXd information = Eigen::MatrixXd::Zero(states, states);
    Eigen::VectorXd informed(states);
    for (std::size_t t = steps_.size(); t-- > 0;) {
      const auto& [gap, variance, innovation, answer] = steps_[t];
      const auto loading = Eigen::VectorXd::Map(&vectors_[2 * t * states], states);
      const auto gain = Eigen::VectorXd::Map(&vectors_[(2 * t + 1) * states], states);
      informed.noalias() = information.lazyProduct(gain);
      if (answer != nullptr) {
        answer->mean += gain.dot(score);
        answer->variance *= std::clamp(1 - gain.dot(informed) / variance, 1e-12, 1.0);
      } else {
        score += loading * (innovation - gain.dot(score)) / variance;
        informed = ((1 + gain.dot(informed) / variance) / 2 * loading - informed) / variance;
        information +=
            loading.lazyProduct(informed.transpose()) + informed.lazyProduct(loading.transpose());
      }
      move_vector(filter.transition(gap), score, true);
      move_symmetric(filter.transition(gap), information, true);
    }
  }

 private:
  struct Step {
    double gap;
    double variance;
    double innovation;
    Gaussian* answer;  // It is null at a measurement.
  };
  std::vector<Step> steps_;
  std::vector<double> vectors_;  // These are each step's loading and gain.
};

void smooth_path(LinearFilter& filter, const table::Dataset& data, PathQuery query, double spacing,
                 Predictions& out) {
  const std::size_t channels = filter.channels();
  const std::size_t count = query.times.size();
  std::vector<Gaussian> answers(count * channels);
  std::vector<Trace> traces(channels);
  // One more time, after every row, makes the walk take in the later measurements.
  std::vector<double> times(query.times.begin(), query.times.end());
  times.push_back(std::numeric_limits<double>::max());
  query.times = times;
  filter.restart(query.path);
  double last_measured = std::numeric_limits<double>::lowest();
  walk_query(
      data, query, spacing, [&](std::size_t row) { filter.reach(data.times[row], data.row(row)); },
      [&](std::size_t row) {
        filter.measure(data.row(row), [&](std::size_t c) {
          traces[c].add(filter.channel(c).last_step(), nullptr);
          last_measured = data.times[row];
        });
      },
      [&](std::size_t i) {
        if (i == count) return;
        const auto [now, inputs] = filter.moment(times[i]);
        for (std::size_t c = 0; c < channels; ++c) {
          Gaussian& answer = answers[i * channels + c] = filter.channel(c).forecast(now, inputs);
          if (filter.started()) traces[c].add(filter.channel(c).pass(now, inputs, false), &answer);
        }
      });
  for (std::size_t c = 0; c < channels; ++c) traces[c].backward(filter.channel(c));
  for (std::size_t i = 0; i < count; ++i) {
    filter.combine(std::span(answers).subspan(i * channels, channels), times[i] < last_measured,
                   out, query.first_row + i);
  }
}

}  // namespace

void smooth(const LinearModel& model, const table::Dataset& data,
            std::span<const PathQuery> queries, base::Executor& executor, Predictions& out) {
  share_queries(queries, 4, executor, out.caveats,
                [&](std::span<const PathQuery> some, Caveats& caveats) {
                  LinearFilter filter(model);
                  for (const PathQuery& query : some) {
                    smooth_path(filter, data, query, model.spacing, out);
                  }
                  caveats = std::move(filter.caveats);
                });
}

}  // namespace driftline::paths::linear
