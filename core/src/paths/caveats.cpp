#include "paths/caveats.hpp"

#include "base/wording.hpp"
#include "table/dataset/results.hpp"

namespace driftline::paths {
namespace {

std::string wild_note(const std::set<WildCell>& cells, const table::Schema& schema,
                      const std::vector<std::string>& ids) {
  constexpr std::size_t k_most_named = 10;
  std::string note = base::counted(cells.size(), "value") +
                     " far from the rest of the path, treated as wild and set aside: ";
  for (std::size_t named = 0; const WildCell& cell : cells) {
    if (named == k_most_named) {
      return note + "; and " + std::to_string(cells.size() - named) + " more";
    }
    if (named++ > 0) note += "; ";
    note += base::in_quotes(schema.coordinates[cell.coordinate]) + " = " +
            table::rounded_text(cell.value, 10);
    if (!schema.id.empty() && cell.path < ids.size()) {
      note += " of " + base::in_quotes(ids[cell.path]);
    }
    note += " at " + format_time(cell.time, schema.time_form);
  }
  return note;
}

}  // namespace

void Caveats::add(const Caveats& other) {
  early |= other.early;
  beyond |= other.beyond;
  wild.insert(other.wild.begin(), other.wild.end());
}

void Caveats::write(const table::Schema& schema, const std::vector<std::string>& ids,
                    double horizon, std::vector<std::string>& notes) const {
  if (early) {
    notes.emplace_back(
        "some times come before a path's first record; there the forecast is the training data's "
        "mean and range");
  }
  if (beyond) {
    notes.push_back("some times lie beyond the trained horizon of " +
                    format_duration(horizon, schema.time_form) +
                    "; forecasts there are extrapolation, and their bands could not be checked");
  }
  if (!wild.empty()) notes.push_back(wild_note(wild, schema, ids));
}

}  // namespace driftline::paths
