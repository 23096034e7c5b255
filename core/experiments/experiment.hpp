#pragma once

#include <limits>
#include <string>
#include <vector>

#include "driftline/driftline.hpp"

namespace driftline::experiments {

inline constexpr double k_no_figure = std::numeric_limits<double>::quiet_NaN();

struct ResultRow {
  std::string label;
  std::vector<double> figures;  // Each column has one, which may be `k_no_figure`.
};

struct ResultTable {
  std::string title;
  std::vector<std::string> columns;
  std::vector<ResultRow> rows;
  std::vector<std::string> notes;  // These say, for example, why the paper's figures differ.
};

// This is what an experiment needs from the program that runs it.
class Run {
 public:
  virtual ~Run() = default;

  // Whether to use the paper's own size, not the reduced one.
  [[nodiscard]] virtual bool full() const = 0;

  // The seed, threads and steps that were asked for. Each fit's options start from these.
  [[nodiscard]] virtual Options options() const = 0;

  // Reads the experiment's file of real data.
  [[nodiscard]] virtual Table data(const TableOptions& options) const = 0;

  // Whether one of the experiment's `parts` is to be run.
  [[nodiscard]] virtual bool includes(const std::string& part) const = 0;

  // The label names the fit's checkpoint and its progress, so no two fits may share one.
  [[nodiscard]] virtual Model fit(const std::string& label, const Table& data,
                                  const Options& options) = 0;

  // Shows lines of progress to the user.
  virtual void tell(const std::string& lines) const = 0;
};

struct Experiment {
  std::string name;
  std::string summary;
  std::vector<ResultTable> (*run)(Run&);
  std::string file;    // Any real data is in this file, in the folder that --data names.
  std::string layout;  // This describes that file.
  std::vector<std::string> parts;  // These take so long that each can be run alone.
};

// Each has a file of its own, and a place in the list in cli/reproduce.cpp.
[[nodiscard]] Experiment table1_experiment();
[[nodiscard]] Experiment table2_experiment();
[[nodiscard]] Experiment synthetic_experiment();
[[nodiscard]] Experiment genes_experiment();
[[nodiscard]] Experiment volume_experiment();

}  // namespace driftline::experiments
