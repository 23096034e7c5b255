#pragma once

#include <vector>

#include "table/dosing/dose_columns.hpp"
#include "table/roles/placement.hpp"

namespace driftline::table {

struct Dose {
  double time = 0;
  double amount = 0;
  double rate = 0;  // An infusion gives this much in a unit of time. A bolus has 0.

  [[nodiscard]] double end() const { return rate > 0 ? time + amount / rate : time; }
};

// This is what the rows of dosing records say, with repeats and steady states written out.
struct Records {
  std::vector<std::vector<Dose>> doses;  // Each path has a list.
  std::vector<bool> measured;            // These rows of the table may hold a measurement.
};

// Refuses, by the column's name, whatever a model with one kind of dose cannot honour.
[[nodiscard]] Records read_records(const DoseColumns& columns, const Placement& placement,
                                   Dataset& data);

}  // namespace driftline::table
