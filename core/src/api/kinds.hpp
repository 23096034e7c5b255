#pragma once

#include "training/trainer.hpp"

namespace driftline {

// Checks that the options suit the table, and picks the trainer for its kind. The executor must
// outlive the trainer.
[[nodiscard]] std::unique_ptr<training::Trainer> make_trainer(table::Dataset data,
                                                              const Options& options,
                                                              base::Executor& executor);

// These are the exact answers of the system of this name. Throws if it does not fit the model's
// columns.
[[nodiscard]] scoring::Truth find_truth(std::string_view system, const table::Schema& schema);

}  // namespace driftline
