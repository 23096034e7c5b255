#pragma once

#include "training/forecaster.hpp"

namespace driftline {

// Checks that the options suit the table, and picks its kind. A trainer copies what it needs of it.
[[nodiscard]] std::unique_ptr<training::Trainer> make_trainer(const table::Dataset& data,
                                                              const Options& options,
                                                              const Reading& reading);

[[nodiscard]] std::unique_ptr<training::Trainer> train_paths(const table::Dataset& data,
                                                             const training::Origin& origin);
[[nodiscard]] std::shared_ptr<const training::Forecaster> load_paths(const storage::ModelFile& file,
                                                                     training::Origin origin);

[[nodiscard]] std::unique_ptr<training::Trainer> train_snapshots(const table::Dataset& data,
                                                                 const training::Origin& origin);
[[nodiscard]] std::shared_ptr<const training::Forecaster> load_snapshots(
    const storage::ModelFile& file, training::Origin origin);

}  // namespace driftline
