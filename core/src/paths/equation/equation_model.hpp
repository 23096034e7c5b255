#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/random.hpp"
#include "paths/equation/equation.hpp"
#include "paths/path_model.hpp"
#include "paths/wild_values.hpp"

namespace driftline::paths::equation {

// A fitted equation as a model of paths.
class EquationModel final : public PathModel {
 public:
  static constexpr std::string_view k_type = "sde";

  EquationModel(Equation equation, std::vector<ChangeLimit> limits)
      : equation_(std::move(equation)), limits_(std::move(limits)) {}

  [[nodiscard]] static std::shared_ptr<const EquationModel> load(const storage::ModelFile& file,
                                                                 const table::Schema& schema);

  [[nodiscard]] std::string_view type() const override { return k_type; }
  void save(storage::ModelFile& file) const override;
  void describe(const table::Schema& schema, ModelInfo& info) const override;
  void predict(const table::Dataset& data, std::span<const PathQuery> queries,
               base::Executor& executor, Predictions& out) const override;
  [[nodiscard]] std::unique_ptr<PathFilter> filter() const override;

  // Simulates futures of a path that has a visible measurement, and none after the query's first
  // time. `use(i, c, first, values)` gets coordinate c at time i, in the draws from `first` on.
  using UseDraws =
      std::function<void(std::size_t, std::size_t, std::size_t, std::span<const double>)>;
  void simulate(const table::Dataset& data, const PathQuery& query, std::size_t draws,
                base::Random random, const UseDraws& use) const;

  // These replace each point, a row of coordinates, by g or by s there, in the data's units.
  void drift(std::span<double> points) const;
  void noise(std::span<double> points) const;

  [[nodiscard]] const Equation& equation() const { return equation_; }

 private:
  Equation equation_;
  std::vector<ChangeLimit> limits_;
};

}  // namespace driftline::paths::equation
