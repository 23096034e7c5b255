#include <sstream>

#include "api/snapshot_tables.hpp"
#include "expect_error.hpp"
#include "storage/safetensors.hpp"

namespace driftline::snapshot_tests {
namespace {

// Evaluates a line such as "dx/dt = 1 - 2*x1^2*(x2 - 1000)".
double read_formula(const std::string& line, const std::map<std::string, double>& variables) {
  std::istringstream text(line.substr(line.find('=') + 1));
  double sum = 0;
  char sign = '+';
  do {
    double term = 0;
    for (text >> term; text.peek() == '*';) {
      text.ignore();
      const bool shifted = text.peek() == '(' && text.ignore();
      std::string name;
      while (std::isalnum(text.peek()) != 0) name += static_cast<char>(text.get());
      double origin = 0, power = 1;
      char minus = 0;
      if (shifted) (text >> minus >> origin).ignore();
      if (text.peek() == '^') text.ignore() >> power;
      term *= std::pow(variables.at(name) - origin, power);
    }
    sum += sign == '+' ? term : -term;
  } while (text >> sign);
  return sum;
}

TEST(SnapshotModel, ItsFormulaIsItsDrift) {
  Table data = clouds();
  for (double& value : data.columns[2].cells) value += 1e6;
  Options options = brief();
  options.degree = 3;
  options.time_dependent = true;
  const Model model = fit(data, options);
  const Table drift = model.drift({{{"time", {0.07}}, {"x1", {1.3}}, {"x2", {1e6 - 0.6}}}});
  std::istringstream lines(model.info().formula);
  for (const Column& column : drift.columns) {
    std::string line;
    std::getline(lines, line);
    EXPECT_TRUE(line.starts_with(std::string("d").append(column.name) + "/dt = ")) << line;
    EXPECT_NEAR(read_formula(line, {{"t", 0.07}, {"x1", 1.3}, {"x2", 1e6 - 0.6}}), column.cells[0],
                0.005)
        << line;
  }
  EXPECT_EQ(fit(data, smooth(brief())).info().formula, "");
}

TEST(SnapshotModel, HasAFormulaForEachCondition) {
  Table data = clouds();
  data.columns.push_back({.name = "arm", .labels = {"a", "b"}});
  for (int row = 0; row < 180; ++row) data.columns.back().cells.push_back(row % 3 == 0 ? 1 : 0);
  Options options = brief();
  options.degree = 3;
  options.time_dependent = true;
  const Model model = fit(data, options);
  const Table drift = model.drift(read_csv("time,x1,x2,arm\n0.07,1.3,-0.6,a\n0.07,1.3,-0.6,b"));
  std::istringstream lines(model.info().formula);
  for (const int level : {0, 1}) {
    for (const Column& column : drift.columns) {
      std::string line;
      std::getline(lines, line);
      EXPECT_TRUE(line.ends_with(level == 0 ? " if arm=a" : " if arm=b")) << line;
      EXPECT_NEAR(
          read_formula(line.substr(0, line.find(" if")), {{"t", 0.07}, {"x1", 1.3}, {"x2", -0.6}}),
          column.cells[level], 0.005)
          << line;
    }
  }
}

TEST(SnapshotModel, LeavingOneTimeOutIsFittingWithoutIt) {
  const Table data = clouds();
  const Evaluation evaluation = leave_one_time_out(data, brief());
  ASSERT_EQ(evaluation.snapshots.size(), 1U);
  const Model model = fit(rows_where(data, [](std::size_t row) { return row / 60 != 1; }), brief());
  EXPECT_EQ(evaluation.snapshots[0].w1, model.evaluate(data).snapshots[0].w1);
  expect_error(ErrorCode::bad_table, "three times",
               [&] { return leave_one_time_out(head(data, 120), brief()); });
}

TEST(SnapshotModel, SurvivesSavingAndRefusesDamagedFields) {
  const Model model = fit(clouds(), smooth(brief()));
  const std::string bytes = model.save();
  EXPECT_EQ(to_csv(ahead(Model::load(bytes), clouds(), "0.3")),
            to_csv(ahead(model, clouds(), "0.3")));
  for (const auto& [key, text] :
       std::vector<std::pair<std::string, std::string>>{{"degree", "[4]"},
                                                        {"depth", "[9]"},
                                                        {"width", "[2048]"},
                                                        {"step", "[0]"},
                                                        {"moves", "[0,0]"},
                                                        {"moves", "[1,0]"},
                                                        {"time_span", "[1,1]"},
                                                        {"knots", "[1]"},
                                                        {"knot_times", "[0,2,1]"},
                                                        {"knot_means", "[0]"},
                                                        {"lowest", "[]"},
                                                        {"time_dependent", "[0]"}}) {
    storage::ModelFile file = storage::read_model_file(bytes);
    ASSERT_TRUE(file.metadata.contains(key)) << key;
    file.metadata[key] = text;
    expect_error(ErrorCode::bad_model, "",
                 [&] { return Model::load(storage::write_model_file(file)); });
  }
}

}  // namespace
}  // namespace driftline::snapshot_tests
