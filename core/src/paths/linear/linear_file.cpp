// The linear model in a model file. Each part is one list of doubles, in the order given here.

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {
namespace {

void require(bool holds) {
  if (!holds) storage::refuse_model("the parts of its linear model do not fit together");
}

// The next functions list each part's fields once, for a `Writer` and a `Reader` alike.
template <class Archive, class Model>
void list_shared(Archive& archive, Model& model) {
  auto& clock = model.clock;
  auto& layout = model.layout;
  archive(clock.start, clock.span, clock.monthly, clock.offset, model.spacing);
  archive(layout.centre, layout.scale, layout.least, layout.most, layout.events, layout.lifetimes,
          layout.infusion, layout.span);
  archive(model.factors.loadings, model.factors.centre, model.factors.precision,
          model.correlation_root);
  archive.size(model.factor_channels);
  for (auto& coordinate : model.coordinates) {
    auto& found = coordinate.findings;
    archive.size(coordinate.scales);
    archive(found.seasons, found.cycle, found.trend, found.course, found.response);
  }
}

template <class Archive, class Scaled>
void list_channel(Archive& archive, Scaled& scaled) {
  auto& [transform, channel, weight, fill_weight, smearing] = scaled;
  auto& design = channel.design;
  archive(weight, fill_weight, transform.logarithmic, transform.binary, transform.shift,
          transform.floor, transform.knee, transform.centre, transform.scale, smearing);
  archive(design.own_clock, design.baseline, design.cycle, design.covariates,
          design.exposure_scale);
  archive(design.curve.knots, design.curve.end_slope, design.curve.growth);
  archive(design.pilot_curve, design.pilot_response, design.pilot_tilt);
  archive.size(design.seasons);
  for (auto& season : design.seasons) archive(season.fixed_period, season.orders);
  archive(channel.parameters, channel.effects, channel.surprise_limit);
  archive(channel.volatility.prior_count, channel.volatility.discount, channel.volatility.level);
}

template <class Model, class Use>
void each_channel(Model& model, Use use) {
  std::size_t index = 0;
  for (auto& coordinate : model.coordinates) {
    for (auto& scale : coordinate.scales) use("channel." + std::to_string(index++), scale);
  }
  for (auto& factor : model.factor_channels) use("channel." + std::to_string(index++), factor);
}

// A list is written as its length and then its items, and a matrix as its sides and its columns.
class Writer {
 public:
  void operator()(const auto&... fields) { (write(fields), ...); }
  void size(const auto& list) { write(list.size()); }

  std::vector<double> numbers;

 private:
  template <class T>
  void write(const T& field) {
    if constexpr (std::is_arithmetic_v<T>) {
      numbers.push_back(static_cast<double>(field));
    } else {
      if constexpr (std::is_same_v<T, Eigen::MatrixXd>) write(field.rows());
      size(field);
      numbers.insert(numbers.end(), field.data(), field.data() + field.size());
    }
  }
};

class Reader {
 public:
  explicit Reader(std::vector<double> numbers) : numbers_(std::move(numbers)) {}

  void operator()(auto&... fields) { (read(fields), ...); }
  void size(auto& list) { list.resize(count()); }

 private:
  double next() {
    require(at_ < numbers_.size());
    return numbers_[at_++];
  }

  int count() {
    const double value = next();
    require(value >= 0 && value <= static_cast<double>(numbers_.size()));
    return static_cast<int>(value);
  }

  template <class T>
  void read(T& field) {
    if constexpr (std::is_same_v<T, double>) {
      field = next();
    } else if constexpr (std::is_integral_v<T>) {
      field = static_cast<T>(std::clamp(next(), -1e9, 1e9));
    } else {
      if constexpr (std::is_same_v<T, Eigen::MatrixXd>) {
        const int rows = count();
        field.resize(rows, count() / std::max(rows, 1));
      } else {
        size(field);
      }
      for (auto& item : std::span(field.data(), field.size())) read(item);
    }
  }

  std::vector<double> numbers_;
  std::size_t at_ = 0;
};

void check_shared(const LinearModel& model, const table::Schema& schema) {
  const InputLayout& layout = model.layout;
  for (const auto* list : {&layout.centre, &layout.scale, &layout.least, &layout.most}) {
    require(list->size() == schema.covariates.size());
  }
  require(std::ranges::equal(layout.least, layout.most, std::less_equal()));
  require(layout.events == std::ssize(schema.events) &&
          (layout.events == 0) == layout.lifetimes.empty());
  const auto d = std::ssize(model.coordinates);
  const Factors& factors = model.factors;
  require(factors.count() == std::ssize(model.factor_channels) &&
          factors.count() <= Factors::k_most);
  require(factors.count() == 0 ||
          (factors.loadings.rows() == d && std::ssize(factors.centre) == d &&
           std::ssize(factors.precision) == d));
  require(model.correlation_root.size() == 0 ||
          (model.correlation_root.rows() == d && model.correlation_root.cols() == d));
  require(std::ranges::none_of(model.coordinates,
                               [](const auto& coordinate) { return coordinate.scales.empty(); }));
}

void check_channel(const Channel& channel, const InputLayout& layout) {
  constexpr Eigen::Index k_most_states = 400;
  const Design& design = channel.design;
  const Curve& curve = design.curve;
  require(design.covariates == layout.covariates() &&
          std::ssize(design.exposure_scale) == layout.exposures());
  require(std::ranges::is_sorted(curve.knots) && curve.end_slope.size() == curve.knots.size() &&
          (curve.size() < 2 || curve.growth.size() == 3));
  require(design.pilot_curve.empty() || design.pilot_curve.size() == curve.knots.size());
  require(design.pilot_tilt.size() == design.pilot_response.size() &&
          design.pilot_response.size() <= design.exposure_scale.size());
  require(std::ssize(channel.parameters) == design.parameter_count() &&
          design.state_count() <= k_most_states);
  require(channel.effects.size() == design.effect_count());
}

}  // namespace

void LinearModel::save(storage::ModelFile& file) const {
  Writer shared;
  list_shared(shared, *this);
  file.set_numbers("shared", shared.numbers);
  each_channel(*this, [&](const std::string& name, const ScaledChannel& scaled) {
    Writer writer;
    list_channel(writer, scaled);
    file.set_numbers(name, writer.numbers);
    const Eigen::MatrixXf root = scaled.channel.effects_root.cast<float>();
    const auto side = static_cast<std::size_t>(root.rows());
    file.tensors[name + ".effects_root"] = {{side, side}, {root.data(), root.data() + root.size()}};
  });
}

std::shared_ptr<const LinearModel> LinearModel::load(const storage::ModelFile& file,
                                                     const table::Schema& schema) {
  auto model = std::make_shared<LinearModel>();
  model->coordinates.resize(schema.coordinates.size());
  Reader shared(file.numbers("shared"));
  list_shared(shared, *model);
  check_shared(*model, schema);
  each_channel(*model, [&](const std::string& name, ScaledChannel& scaled) {
    Reader reader(file.numbers(name));
    list_channel(reader, scaled);
    Channel& channel = scaled.channel;
    check_channel(channel, model->layout);
    const Eigen::Index side = channel.effects.size();
    const std::vector<float>& root =
        file.weights(name + ".effects_root", std::vector<std::size_t>(2, side));
    channel.effects_root = Eigen::MatrixXf::Map(root.data(), side, side).cast<double>();
  });
  return model;
}

}  // namespace driftline::paths::linear
