#pragma once

#include <vector>

#include "table/dosing/records.hpp"
#include "table/roles/fields.hpp"

namespace driftline::table {

// Turns dosing records into ordinary fields: one event for the boluses, and one covariate for the
// total rate of the infusions under way.
class Dosing {
 public:
  // Adds a point to the placement and the dataset wherever a dose starts or ends between the rows.
  Dosing(const DoseColumns& columns, Placement& placement, Dataset& data);

  // Reads another column of the table. A measurement comes only from the rows that hold one.
  [[nodiscard]] Field read(const Column& column, const FieldReader& reader,
                           const TableOptions& options) const;

  // Leaves out the rows that hold no measurement.
  [[nodiscard]] std::vector<Index> measured_rows() const;

  // Appends the boluses and the infusions, and names them in the schema unless it is `trained`.
  void add_fields(std::vector<Field>& fields, bool trained);

 private:
  void place_doses(Placement& placement);
  void fill_path(Index group);

  DoseColumns columns_;
  Records records_;
  const Placement& placement_;
  Dataset& data_;
  std::vector<Index> first_rows_;  // This is the point of each path's first row in the table.
  Field boluses_{.use = Use::event};
  Field infusions_{.use = Use::covariate};
};

}  // namespace driftline::table
