#pragma once

#include <string>
#include <vector>

#include "table/columns.hpp"
#include "table/roles/placement.hpp"

namespace driftline::table {

// A use is what the layout of a table says of a field. The options overrule it.
enum class Use {
  open,
  coordinate,
  covariate,
  event,
  property,  // This is a covariate if it is constant within each path, and never a coordinate.
  none,
};

// A field is one column of the wide layout, or one variable of the long one. It holds only the
// cells that are not missing, in the order of their points.
struct Field {
  std::string name;
  std::vector<Index> points;
  std::vector<double> values;       // If there are levels, these are indices into them.
  std::vector<std::string> levels;  // A field of text has these, in natural order.
  std::string fault;                // This says why it cannot be read as numbers, if it cannot.
  bool some_numbers = false;        // This and the next mark text as a measurement to clean.
  bool quantities = false;
  Use use = Use::open;
};

// Makes fields from some rows of a column.
class FieldReader {
 public:
  FieldReader(const Column& column, const std::vector<std::string>& missing);
  [[nodiscard]] Field read(std::string name, std::span<const Index> rows,
                           const Placement& placement) const;

 private:
  void read_as_text(Field& field, std::span<const Index> rows, const Placement& placement) const;

  const Column& column_;
  std::vector<double> codes_;    // These numbers mean missing.
  std::vector<double> numbers_;  // Each label has one, which is NaN for a gap or text.
  std::vector<bool> is_text_;
};

[[nodiscard]] std::vector<std::string> names_of(const std::vector<Field>& fields);

// Refuses a field that cannot be read as numbers.
void require_numbers(const Field& field);

// Makes one field "name=level" of zeros and ones for each level. Other levels give no value.
[[nodiscard]] std::vector<Field> indicators(const Field& field,
                                            const std::vector<std::string>& levels);

}  // namespace driftline::table
