#include "paths/blend/blend.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "paths/equation/equation_model.hpp"
#include "paths/jump_ode/jump_ode_model.hpp"

namespace driftline::paths {
namespace {

constexpr double k_negligible = 1e-9;

// The share of its weight that a member keeps. Its squared error is taken to grow as a high power
// of the distance from its training, until the linear model's is the smaller.
double trust(const Member& member, double novelty) {
  if (novelty == 0 || member.error_ratio == 0) return 1;
  const double growth = std::pow(1 + 4 * std::min(novelty, 1e6), 4) - 1;
  return 1 / (1 + member.error_ratio * growth);
}

// The first member's entries have no prefix, so that a file of one network reads simply.
std::string prefix_of(std::size_t member) { return "member" + std::to_string(member + 1); }

std::shared_ptr<const PathModel> load_member(std::string_view type, const storage::ModelFile& file,
                                             const table::Schema& schema) {
  if (type == jump_ode::JumpOdeModel::k_type) return jump_ode::JumpOdeModel::load(file, schema);
  if (type == equation::EquationModel::k_type) return equation::EquationModel::load(file, schema);
  storage::refuse_model("it holds a model of the unknown type " + base::in_quotes(type));
}

class BlendFilter final : public PathFilter {
 public:
  explicit BlendFilter(const Blend& blend, bool with_linear) : blend_(blend) {
    if (with_linear) linear_ = blend.linear->filter();
    for (const Member& member : blend.members) members_.push_back(member.model->filter());
  }

  void observe(double time, std::span<const double> row, Caveats& caveats) override {
    if (linear_) linear_->observe(time, row, caveats);
    for (const auto& member : members_) member->observe(time, row, caveats);
  }

  void forecast(std::span<const double> times, Predictions& out) override {
    std::vector<Predictions> parts(members_.size(), out);
    for (std::size_t m = 0; m < members_.size(); ++m) members_[m]->forecast(times, parts[m]);
    if (blend_.needs_linear(parts, 0, times.size())) linear_->forecast(times, out);
    blend_.combine(parts, out);
  }

  void remember(base::Memento& memento) override {
    if (linear_) linear_->remember(memento);
    for (const auto& member : members_) member->remember(memento);
  }

 private:
  const Blend& blend_;
  std::unique_ptr<PathFilter> linear_;
  std::vector<std::unique_ptr<PathFilter>> members_;
};

}  // namespace

double Blend::linear_weight(std::size_t coordinate) const {
  double weight = 1;
  for (const Member& member : members) weight -= member.weights[coordinate];
  return weight < k_negligible ? 0 : weight;
}

bool Blend::weighs_linear() const {
  for (std::size_t c = 0; c < calibration.size(); ++c) {
    if (linear_weight(c) > 0) return true;
  }
  return false;
}

std::string_view Blend::type() const {
  if (members.empty()) return linear::LinearModel::k_type;
  const bool alike = members.front().model->type() == members.back().model->type();
  return alike && !weighs_linear() ? members.front().model->type() : "blend";
}

void Blend::describe(const table::Schema& schema, ModelInfo& info) const {
  const auto add_share = [&](std::string_view type, double weight) {
    if (info.blend.empty() || info.blend.back().model != type) {
      info.blend.push_back({std::string(type)});
    }
    info.blend.back().weight += weight / static_cast<double>(calibration.size());
  };
  if (weighs_linear()) {
    linear->describe(schema, info);
    for (std::size_t c = 0; c < calibration.size(); ++c) {
      add_share(linear->type(), linear_weight(c));
    }
  }
  for (const Member& member : members) {
    member.model->describe(schema, info);
    for (const double weight : member.weights) add_share(member.model->type(), weight);
  }
}

bool Blend::needs_linear(std::span<const Predictions> parts, std::size_t first_row,
                         std::size_t rows) const {
  for (std::size_t m = 0; m < members.size(); ++m) {
    const auto novelty = std::span(parts[m].novelty).subspan(first_row, rows);
    if (std::ranges::any_of(novelty, [&](float x) { return trust(members[m], x) < 1; })) {
      return true;
    }
  }
  return weighs_linear();
}

void Blend::combine(std::span<const Predictions> parts, Predictions& out) const {
  std::vector<double> trusts(members.size());
  for (std::size_t row = 0; row < out.rows(); ++row) {
    for (std::size_t m = 0; m < members.size(); ++m) {
      trusts[m] = trust(members[m], parts[m].novelty[row]);
      out.novelty[row] = std::max(out.novelty[row], parts[m].novelty[row]);
    }
    for (std::size_t c = 0; c < out.coordinates; ++c) {
      const std::span<double> cell = out.at(row, c);
      double rest = 1;
      for (std::size_t m = 0; m < members.size(); ++m) rest -= trusts[m] * members[m].weights[c];
      for (double& value : cell) value = rest < k_negligible ? 0 : rest * value;
      for (std::size_t m = 0; m < members.size(); ++m) {
        const std::span<const double> part = parts[m].at(row, c);
        for (std::size_t q = 0; q < cell.size(); ++q) {
          cell[q] += trusts[m] * members[m].weights[c] * part[q];
        }
      }
      const auto [width, tail] = calibration[c];
      for (std::size_t q = 1; q < cell.size(); ++q) {
        const double stretch =
            width * (1 + tail * std::max(0.0, std::abs(out.scores[q - 1]) - k_band_score));
        cell[q] = cell[0] + stretch * (cell[q] - cell[0]);
      }
    }
  }
  for (const Predictions& part : parts) out.caveats.add(part.caveats);
}

void Blend::predict(const table::Dataset& data, std::span<const PathQuery> queries,
                    base::Executor& executor, Predictions& out) const {
  std::vector<Predictions> parts(members.size(), out);
  for (std::size_t m = 0; m < members.size(); ++m) {
    members[m].model->predict(data, queries, executor, parts[m]);
  }
  std::vector<PathQuery> for_linear;
  std::ranges::copy_if(queries, std::back_inserter(for_linear), [&](const PathQuery& query) {
    return needs_linear(parts, query.first_row, query.times.size());
  });
  if (!for_linear.empty()) linear->predict(data, for_linear, executor, out);
  combine(parts, out);
}

std::unique_ptr<PathFilter> Blend::filter() const {
  const bool leans =
      std::ranges::any_of(members, [](const Member& member) { return member.error_ratio > 0; });
  return std::make_unique<BlendFilter>(*this, leans || weighs_linear());
}

void Blend::save(storage::ModelFile& file) const {
  std::string types;
  for (std::size_t m = 0; m < members.size(); ++m) {
    (types += m > 0 ? "," : "") += members[m].model->type();
    storage::ModelFile part;
    storage::ModelFile& to = m == 0 ? file : part;
    members[m].model->save(to);
    to.set_numbers("blend_weights", members[m].weights);
    to.set_number("error_ratio", members[m].error_ratio);
    file.store(prefix_of(m), part);
  }
  file.metadata["members"] = types;
  if (linear) {
    storage::ModelFile part;
    linear->save(part);
    file.store("linear", part);
  }
  std::vector<double> numbers;
  for (const auto& [width, tail] : calibration) numbers.insert(numbers.end(), {width, tail});
  file.set_numbers("calibration", numbers);
}

Blend Blend::load(const storage::ModelFile& file, const table::Schema& schema) {
  const std::size_t d = schema.coordinates.size();
  Blend blend;
  if (const storage::ModelFile part = file.part("linear"); !part.metadata.empty()) {
    blend.linear = linear::LinearModel::load(part, schema);
  }
  for (const std::string_view type : base::split_at(file.text("members"), ',')) {
    if (type.empty()) continue;
    const storage::ModelFile part = file.part(prefix_of(blend.members.size()));
    const storage::ModelFile& from = blend.members.empty() ? file : part;
    blend.members.push_back({load_member(type, from, schema), from.numbers("blend_weights", d),
                             from.number("error_ratio", 0, blend.linear ? 1e300 : 0)});
  }
  const std::vector<double> numbers = file.numbers("calibration", 2 * d);
  for (std::size_t c = 0; c < d; ++c) {
    blend.calibration.push_back({numbers[2 * c], numbers[2 * c + 1]});
  }
  if (d == 0 || (!blend.linear && blend.weighs_linear())) {
    storage::refuse_model("a part of its blend is absent");
  }
  return blend;
}

}  // namespace driftline::paths
