#pragma once

#include <filesystem>
#include <string>

#include "experiments/experiment.hpp"

namespace driftline::cli {

// One run of an experiment. Its fits leave checkpoints in a folder, so that a run that was
// interrupted skips those that it finished and goes on with the one under way.
class CheckpointedRun final : public experiments::Run {
 public:
  CheckpointedRun(std::filesystem::path folder, std::string data_file, bool full,
                  std::vector<std::string> only, const Options& options);

  [[nodiscard]] bool full() const override { return full_; }
  [[nodiscard]] Options options() const override { return options_; }
  [[nodiscard]] Table data(const TableOptions& options) const override;
  [[nodiscard]] bool includes(const std::string& part) const override;
  [[nodiscard]] Model fit(const std::string& label, const Table& data,
                          const Options& options) override;
  void tell(const std::string& lines) const override;

  // Removes the checkpoints, once the results are safe.
  void finish();

 private:
  std::filesystem::path folder_;
  std::string data_file_;
  bool full_;
  std::vector<std::string> only_;  // These are the parts to run, or none for all.
  Options options_;
  std::vector<std::filesystem::path> checkpoints_;
};

}  // namespace driftline::cli
