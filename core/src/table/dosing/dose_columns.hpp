#pragma once

#include <optional>
#include <vector>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

// The columns of a table of dosing records, under NONMEM's names. Any but `amount` may be null.
struct DoseColumns {
  const Column* amount = nullptr;
  const Column* rate = nullptr;
  const Column* duration = nullptr;
  const Column* addl = nullptr;
  const Column* ii = nullptr;
  const Column* ss = nullptr;
  const Column* interval = nullptr;  // R's nlme writes SS and II as this one column.
  const Column* evid = nullptr;
  const Column* mdv = nullptr;
  const Column* cmt = nullptr;
  const Column* dvid = nullptr;
  const Column* cens = nullptr;
  const Column* ignore = nullptr;
  const Column* dv = nullptr;  // This one stays among the free columns, as the measurement.
};

// Takes the dosing columns if their names leave no doubt, or if the model was trained on doses.
[[nodiscard]] std::optional<DoseColumns> take_dose_columns(FreeColumns& columns,
                                                           const TableOptions& options,
                                                           const Schema* trained);

// Before training, takes a lone column such as "dose" if only some rows of each path fill it.
// `ids` is null for one path.
[[nodiscard]] std::optional<DoseColumns> take_lone_dose(FreeColumns& columns, const Column* ids,
                                                        const TableOptions& options, Dataset& data);

// Reads a cell of a dosing column. An empty cell, or a column that is null, gives 0.
[[nodiscard]] double dose_cell(const Column* column, Index row);

}  // namespace driftline::table
