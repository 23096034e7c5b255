#include "training/domain.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/wording.hpp"

namespace driftline::training {
namespace {

bool is_whole(Domain domain) { return domain == Domain::count || domain == Domain::binary; }

struct Evidence {
  void add(double value) {
    narrowest = widened(narrowest, value);
    ++count;
    sum += value;
    squares += value * value;
    most = std::max(most, value);
  }

  // Values can stay below 1 by chance, so that bound is believed only if they come near it.
  [[nodiscard]] Domain domain() const {
    const double mean = sum / count;
    const bool nears_one = (1 - most) * (1 - most) <= squares / count - mean * mean;
    return narrowest == Domain::share && !nears_one ? Domain::positive : narrowest;
  }

  Domain narrowest = Domain::binary;
  double count = 0, sum = 0, squares = 0, most = 0;
};

}  // namespace

std::vector<Domain> find_domains(const table::Dataset& data, const Options& options) {
  const std::size_t count = data.schema.coordinates.size();
  std::vector<Domain> domains = options.domain;
  if (domains.size() == 1) domains.resize(count, domains.front());
  if (!domains.empty() && domains.size() != count) {
    base::refuse_option("`domain` needs one value, or one for each of the " +
                        base::counted(count, "coordinate"));
  }
  std::vector<Evidence> evidence(count);
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    const std::span<const double> values = data.row(row);
    for (std::size_t c = 0; c < count; ++c) {
      if (std::isnan(values[c])) continue;
      evidence[c].add(values[c]);
      if (domains.empty() || contains(domains[c], values[c])) continue;
      base::refuse_option("column " + base::in_quotes(data.schema.coordinates[c]) +
                          " has a value outside the `domain` that was given for it");
    }
  }
  if (domains.empty()) {
    for (const Evidence& column : evidence) domains.push_back(column.domain());
  }
  return domains;
}

bool contains(Domain domain, double value) { return nearest_value(domain, value) == value; }

Domain widened(Domain domain, double value) {
  if (contains(domain, value)) return domain;
  if (domain == Domain::binary && contains(Domain::count, value)) return Domain::count;
  if (domain == Domain::binary && contains(Domain::share, value)) return Domain::share;
  return value >= 0 ? Domain::positive : Domain::real;
}

double clamp_mean(Domain domain, double value) {
  if (domain == Domain::real) return value;
  if (value <= 0) return 0;
  return domain == Domain::share || domain == Domain::binary ? std::min(value, 1.0) : value;
}

double nearest_value(Domain domain, double value) {
  value = clamp_mean(domain, value);
  return is_whole(domain) ? std::nearbyint(value) : value;
}

void save_domains(const std::vector<Domain>& domains, storage::ModelFile& file) {
  std::vector<double> codes(domains.size());
  std::ranges::transform(domains, codes.begin(), [](Domain d) { return static_cast<double>(d); });
  file.set_numbers("domains", codes);
}

std::vector<Domain> load_domains(const storage::ModelFile& file, std::size_t count) {
  std::vector<Domain> domains;
  for (const double code : file.numbers("domains", count)) {
    if (code < 0 || code > static_cast<double>(Domain::binary)) {
      storage::refuse_model("a domain is unknown");
    }
    domains.push_back(static_cast<Domain>(code));
  }
  return domains;
}

}  // namespace driftline::training
