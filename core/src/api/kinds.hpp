#pragma once

#include "api/forecaster.hpp"

namespace driftline {

// The trainer copies what it needs of `data`.
[[nodiscard]] std::unique_ptr<Trainer> train_paths(const Dataset& data, const Origin& origin);
[[nodiscard]] std::shared_ptr<const Forecaster> load_paths(const ModelFile& file, Origin origin);

[[nodiscard]] std::unique_ptr<Trainer> train_snapshots(const Dataset& data, const Origin& origin);
[[nodiscard]] std::shared_ptr<const Forecaster> load_snapshots(const ModelFile& file,
                                                               Origin origin);

}  // namespace driftline
