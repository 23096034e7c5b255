#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "checkpointed_run.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "report.hpp"
#include "spelling.hpp"

namespace driftline::cli {
namespace {

using experiments::Experiment;
using experiments::ResultRow;
using experiments::ResultTable;
using Json = nlohmann::ordered_json;

std::vector<Experiment> all_experiments() {
  using namespace experiments;
  return {table1_experiment(), table2_experiment(), synthetic_experiment(), genes_experiment(),
          volume_experiment()};
}

std::string needs(const Experiment& experiment) {
  return "needs --data DIR with " + experiment.file + ": " + experiment.layout;
}

void check_parts(const Experiment& experiment, const std::vector<std::string>& asked) {
  for (const std::string& part : asked) {
    if (std::ranges::find(experiment.parts, part) != experiment.parts.end()) continue;
    std::string message = experiment.name + " cannot run \"" + part + "\" alone";
    for (const char* joint = "; --only takes "; const std::string& known : experiment.parts) {
      message += std::exchange(joint, ", ") + known;
    }
    throw Error(ErrorCode::bad_option, message);
  }
}

std::string listing(bool as_json) {
  std::string text;
  Json list = Json::array();
  for (const Experiment& experiment : all_experiments()) {
    list.push_back({{"name", experiment.name},
                    {"summary", experiment.summary},
                    {"file", experiment.file},
                    {"layout", experiment.layout}});
    text += experiment.name + "\n  " + experiment.summary + "\n";
    if (!experiment.file.empty()) text += "  It " + needs(experiment) + "\n";
  }
  return as_json ? list.dump() + "\n" : text;
}

std::string as_text(const std::vector<ResultTable>& tables) {
  std::string text;
  for (const ResultTable& table : tables) {
    std::vector<std::vector<std::string>> cells{table.columns};
    cells.front().insert(cells.front().begin(), "");
    for (const ResultRow& row : table.rows) {
      cells.push_back({row.label});
      for (const double value : row.figures) {
        cells.back().push_back(std::isnan(value) ? "-" : figure(value));
      }
    }
    if (!text.empty()) text += '\n';
    text += table.title + "\n" + aligned(cells);
    for (const std::string& note : table.notes) text += spelled(note) + "\n";
  }
  return text;
}

// An absent figure is null.
std::string as_json(const std::string& name, bool full, const std::vector<ResultTable>& tables) {
  Json list = Json::array();
  for (const ResultTable& table : tables) {
    Json rows = Json::array();
    for (const ResultRow& row : table.rows) {
      rows.push_back({{"label", row.label}, {"figures", row.figures}});
    }
    list.push_back({{"title", table.title},
                    {"columns", table.columns},
                    {"rows", rows},
                    {"notes", table.notes}});
  }
  return spelled_json(Json{{"experiment", name}, {"full", full}, {"tables", list}}.dump());
}

}  // namespace

int run_reproduce(const Arguments& arguments) {
  const Output output("-");
  if (arguments.experiment.empty()) {
    output.write(listing(arguments.json));
    return 0;
  }
  const std::vector<Experiment> all = all_experiments();
  const auto experiment = std::ranges::find(all, arguments.experiment, &Experiment::name);
  if (experiment == all.end()) {
    throw Error(ErrorCode::bad_option, "there is no experiment called \"" + arguments.experiment +
                                           "\"; `driftline reproduce` lists them");
  }
  const std::filesystem::path file = std::filesystem::path(arguments.data) / experiment->file;
  if (!experiment->file.empty() && (arguments.data.empty() || !std::filesystem::exists(file))) {
    throw Error(ErrorCode::bad_option, experiment->name + " " + needs(*experiment));
  }
  check_parts(*experiment, arguments.only);
  CheckpointedRun run(
      "driftline-" + experiment->name + (arguments.full ? "-full" : "") + ".partial", file.string(),
      arguments.full, arguments.only, arguments.options());
  const std::vector<ResultTable> tables = experiment->run(run);
  output.write(arguments.json ? as_json(experiment->name, arguments.full, tables)
                              : as_text(tables));
  run.finish();
  return 0;
}

}  // namespace driftline::cli
