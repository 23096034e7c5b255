#pragma once

#include <vector>

#include "driftline/options.hpp"
#include "storage/model_file.hpp"
#include "table/dataset/dataset.hpp"

// A coordinate's domain is the set of values that it can take. "Positive" includes zero.
namespace driftline::training {

// The domain of each coordinate: the one that `options` gives, or else the narrowest that the table
// is evidence for. Throws `bad_option` if the table has a value outside a given domain.
[[nodiscard]] std::vector<Domain> find_domains(const table::Dataset& data, const Options& options);

[[nodiscard]] bool contains(Domain domain, double value);

// The narrowest domain that holds both `domain` and `value`. New data may show what training did
// not.
[[nodiscard]] Domain widened(Domain domain, double value);

// Keeps an expected value within the domain's bounds. The mean of counts need not be whole.
[[nodiscard]] double clamp_mean(Domain domain, double value);

// The nearest value that a measurement can have, for quantiles and samples.
[[nodiscard]] double nearest_value(Domain domain, double value);

void save_domains(const std::vector<Domain>& domains, storage::ModelFile& file);
[[nodiscard]] std::vector<Domain> load_domains(const storage::ModelFile& file, std::size_t count);

}  // namespace driftline::training
