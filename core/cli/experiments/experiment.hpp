#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "driftline/driftline.hpp"

namespace driftline::cli {

inline constexpr double k_no_figure = std::numeric_limits<double>::quiet_NaN();

struct ResultRow {
  std::string label;
  std::vector<double> figures;  // one for each column, or `k_no_figure`
};

struct ResultTable {
  std::string title;
  std::vector<std::string> columns;
  std::vector<ResultRow> rows;
  std::vector<std::string> notes;  // among them, why a figure cannot be compared with the paper's
};

// One run of an experiment. Its fits leave checkpoints in a folder, so that a run that was
// interrupted skips those that it finished and goes on with the one under way.
class Run {
 public:
  Run(std::filesystem::path folder, std::string data_file, bool full, const Options& options);

  // The paper's own size, not the reduced one.
  [[nodiscard]] bool full() const { return full_; }

  // The seed, threads and steps that were asked for: where each fit's options start from.
  [[nodiscard]] Options options() const { return options_; }

  // The experiment's file of real data.
  [[nodiscard]] Table data(const TableOptions& options) const;

  // Fits must come in the same order in every run. The label is for the progress messages.
  [[nodiscard]] Model fit(const std::string& label, const Table& data, const Options& options);

  // Removes the checkpoints, once the results are safe.
  void finish();

 private:
  [[nodiscard]] std::filesystem::path checkpoint(int fit) const;

  std::filesystem::path folder_;
  std::string data_file_;
  bool full_;
  Options options_;
  int fits_ = 0;
};

struct Experiment {
  std::string name;
  std::string summary;
  std::vector<ResultTable> (*run)(Run&);
  std::string file;    // of real data, in the folder that --data names; empty if none is needed
  std::string layout;  // of that file
};

// Each has a file of its own, and a place in the list in reproduce.cpp.
[[nodiscard]] Experiment table1_experiment();
[[nodiscard]] Experiment table2_experiment();
[[nodiscard]] Experiment synthetic_experiment();
[[nodiscard]] Experiment genes_experiment();
[[nodiscard]] Experiment volume_experiment();

}  // namespace driftline::cli
