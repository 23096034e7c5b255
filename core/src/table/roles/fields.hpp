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
  property,  // a covariate if it is constant within each path, and never a coordinate
  none,
};

// One column of the wide layout, or one variable of the long one. It holds only the cells that are
// not missing, in the order of their points.
struct Field {
  std::string name;
  std::vector<Index> points;
  std::vector<double> values;       // if there are levels, indices into them
  std::vector<std::string> levels;  // of a field of text, in natural order
  std::string fault;                // why it cannot be read as numbers, if it cannot
  bool some_numbers = false;        // of text: these two mark a measurement that needs cleaning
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
  std::vector<double> codes_;    // numbers that mean missing
  std::vector<double> numbers_;  // of each label; NaN if it is missing or text
  std::vector<bool> is_text_;
};

[[nodiscard]] std::vector<std::string> names_of(const std::vector<Field>& fields);

// Refuses a field that cannot be read as numbers.
void require_numbers(const Field& field);

// Makes one field "name=level" of zeros and ones for each level. Other levels give no value.
[[nodiscard]] std::vector<Field> indicators(const Field& field,
                                            const std::vector<std::string>& levels);

}  // namespace driftline::table
