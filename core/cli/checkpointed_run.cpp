#include "checkpointed_run.hpp"

#include <algorithm>
#include <utility>

#include "input.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "spelling.hpp"

namespace driftline::cli {
namespace {

constexpr double k_checkpoint_seconds = 10;

}  // namespace

CheckpointedRun::CheckpointedRun(std::filesystem::path folder, std::string data_file, bool full,
                                 std::vector<std::string> only, const Options& options)
    : folder_(std::move(folder)),
      data_file_(std::move(data_file)),
      full_(full),
      only_(std::move(only)),
      options_{.seed = options.seed, .threads = options.threads, .steps = options.steps} {}

Table CheckpointedRun::data(const TableOptions& options) const {
  return load_table(data_file_, options);
}

bool CheckpointedRun::includes(const std::string& part) const {
  return only_.empty() || std::ranges::find(only_, part) != only_.end();
}

Model CheckpointedRun::fit(const std::string& label, const Table& data, const Options& options) {
  Training training(data, options);
  std::filesystem::create_directories(folder_);
  const Output file(checkpoints_.emplace_back(folder_ / (label + ".checkpoint")).string());
  if (std::filesystem::exists(file.path())) {
    try {
      training.resume(read_file(file.path()));
    } catch (const Error&) {
      tell(file.path() + " comes from another run, and will be replaced.\n");
    }
  }
  const Progress start = training.progress();
  tell(label + (start.step > 0 ? ": resuming at iteration " + std::to_string(start.step) : "") +
       "\n");
  ProgressBar bar(start.step);
  for (Stopwatch since_saved; training.step();) {
    bar.show(training.progress());
    if (since_saved.seconds() < k_checkpoint_seconds) continue;
    file.write(training.checkpoint());
    since_saved = {};
  }
  file.write(training.checkpoint());
  return training.model();
}

void CheckpointedRun::tell(const std::string& lines) const { cli::tell(spelled(lines)); }

void CheckpointedRun::finish() {
  for (const std::filesystem::path& file : checkpoints_) std::filesystem::remove(file);
  std::error_code kept;  // if it holds anything else
  std::filesystem::remove(folder_, kept);
}

}  // namespace driftline::cli
