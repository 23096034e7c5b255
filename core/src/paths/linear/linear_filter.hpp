#pragma once

#include <functional>
#include <optional>

#include "paths/linear/channel_filter.hpp"
#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {

// Follows all the channels of one path. The channels are each coordinate's scales in turn, and then
// the factors. Times are in the data's units.
class LinearFilter final : public PathFilter {
 public:
  explicit LinearFilter(const LinearModel& model);

  void observe(double time, std::span<const double> row, Caveats& found) override;
  void forecast(std::span<const double> times, Predictions& out) override;
  void remember(base::Memento& memento) override;

  // Forgets the path. `path` is the next one's place in its table, for naming wild cells.
  void restart(std::size_t path);

  // A row comes in two parts, so that a forecast can be made between them. `on_update` is called
  // with each channel that took its value.
  void reach(double time, std::span<const double> row);
  void measure(std::span<const double> row, const std::function<void(std::size_t)>& on_update = {});

  // Writes one row of predictions from each channel's forecast at `time`.
  void answer(double time, Predictions& out, std::size_t row);

  // Writes one row of predictions from a distribution for each channel. With `between`, the time
  // lies between two measurements, where a forecast's corrections for looking ahead do not apply.
  void combine(std::span<const Gaussian> channels, bool between, Predictions& out,
               std::size_t row) const;

  // A time as the channels take it: on the model's clock, and with the inputs then.
  [[nodiscard]] std::pair<double, std::span<const double>> moment(double time);

  [[nodiscard]] bool started() const { return time_.has_value(); }
  [[nodiscard]] std::size_t channels() const { return filters_.size(); }
  [[nodiscard]] ChannelFilter& channel(std::size_t index) { return filters_[index]; }

  // The channel of a coordinate's likeliest scale. Past the coordinates, it is the first factor's.
  [[nodiscard]] std::size_t first_channel(std::size_t coordinate) const {
    return firsts_[coordinate];
  }

  Caveats caveats;

 private:
  // Starts the channels at `time` if the path has had no row, and returns that time on the clock.
  double position(double time);

  const LinearModel* model_;
  std::vector<ChannelFilter> filters_;
  std::vector<std::size_t> firsts_;
  Inputs inputs_;
  std::size_t path_ = 0;
  std::optional<double> time_;  // This is the last row's.
  std::vector<char> negative_;  // Each coordinate's last value was negative, or not.
  std::vector<double> values_;
  std::vector<Gaussian> forecasts_;
};

}  // namespace driftline::paths::linear
