#pragma once

#include "api/forecaster.hpp"

namespace driftline {

// Checks that the options suit the table, and picks its kind. A trainer copies what it needs of it.
[[nodiscard]] std::unique_ptr<Trainer> make_trainer(const Dataset& data, const Options& options,
                                                    const Reading& reading);

[[nodiscard]] std::unique_ptr<Trainer> train_paths(const Dataset& data, const Origin& origin);
[[nodiscard]] std::shared_ptr<const Forecaster> load_paths(const ModelFile& file, Origin origin);

[[nodiscard]] std::unique_ptr<Trainer> train_snapshots(const Dataset& data, const Origin& origin);
[[nodiscard]] std::shared_ptr<const Forecaster> load_snapshots(const ModelFile& file,
                                                               Origin origin);

}  // namespace driftline
