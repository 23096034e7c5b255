#pragma once

#include <functional>
#include <optional>

#include "paths/predictor.hpp"

namespace driftline {

// Notices forecasts that the user should be told about.
struct Caveats {
  bool early = false;
  bool beyond = false;

  void notice(const Timing& timing, const Stop& stop, double lead);
  void tell(const Timing& timing, std::vector<std::string>& notes) const;
};

// Whether `time` is at or before `limit`, allowing for rounding.
[[nodiscard]] bool not_after(double time, double limit, const Timing& timing);

// One table's paths, taken through the model a few at a time on all threads.
class PathJob {
 public:
  // A fixed number of tasks, so that sums do not depend on the thread count.
  static constexpr int k_most_tasks = 32;
  static constexpr std::size_t k_no_row = -1;

  struct Batch {
    int task;
    std::size_t first_path;
    std::size_t end_path;
    Script& script;
    Predictor& predictor;
    Caveats& caveats;
  };

  PathJob(const JumpOde& model, const Dataset& data, std::optional<double> until)
      : model_(model), data_(data), rows_(model.shape, model.scaling, data), until_(until) {}

  // Gives `work` each batch, with an empty script. Adds the batches' caveats to `notes`.
  void run(int threads, std::vector<std::string>& notes,
           const std::function<void(const Batch&)>& work) const;

  // Asks for forecasts at increasing times. Appends, for each, the visible row at that very time.
  void write_requests(Script& script, std::size_t path, const std::vector<double>& times,
                      std::vector<std::size_t>& rows_at_times) const;

  // Asks for a forecast of each hidden measurement or, with none hidden, of each but the first.
  void write_measurements(Script& script, std::size_t path) const;

 private:
  [[nodiscard]] bool visible(std::size_t row) const;

  const JumpOde& model_;
  const Dataset& data_;
  ScaledRows rows_;
  std::optional<double> until_;
};

}  // namespace driftline
