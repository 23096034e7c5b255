#include "table/dosing/dose_columns.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

using Names = std::initializer_list<std::string_view>;

const Column* named(const Columns& columns, Names names) {
  const auto found = std::ranges::find_if(columns, [&](const Column* column) {
    return base::is_one_of(without_unit(column->name), names);
  });
  return found == columns.end() ? nullptr : *found;
}

bool holds_numbers(const Column& column) {
  return std::ranges::all_of(column.labels, [](const auto& label) { return means_missing(label); });
}

// A "rate" or a "duration" that is also given where there is no dose measures something else.
bool qualifies(const Column* column, const Column& amount) {
  if (column == nullptr || !holds_numbers(*column)) return false;
  for (Index row = 0; row < amount.cells.size(); ++row) {
    if (dose_cell(column, row) != 0 && dose_cell(&amount, row) == 0) return false;
  }
  return true;
}

[[noreturn]] void ask_for_role(const Columns& columns) {
  base::refuse_table(
      base::in_quotes(names_of(columns)) +
      " may hold doses. Give `events` if a value is a dose given at its row's time, `covariates` "
      "if it "
      "is a regimen that holds until it changes, or `columns` if it is a measurement.");
}

const Column* find_amount(const FreeColumns& columns, const Columns& open,
                          const TableOptions& options) {
  Columns events;
  for (const auto& name : options.events) events.push_back(columns.find(name));
  std::erase(events, nullptr);
  if (const Column* amt = named(events, {"amt"})) return amt;
  if (const Column* amt = named(open, {"amt"})) return amt;
  if (events.size() == 1) return events[0];
  const Columns doses = those(events.empty() ? open : events, Hint::dose);
  return doses.size() == 1 ? doses[0] : nullptr;
}

// Takes the amount and the columns that go with it. `strict` says that the table is NONMEM's.
DoseColumns take_all(FreeColumns& columns, const Columns& open, const Column& amount, bool strict) {
  const auto take = [&](Names names, bool certain) -> const Column* {
    const Column* column = named(open, names);
    if (column == nullptr || !(certain || qualifies(column, amount))) return nullptr;
    columns.take(*column);
    return column;
  };
  columns.take(amount);
  const Column* ignore = named(open, {"c"});
  return {.amount = &amount,
          .rate = take({"rate"}, strict),
          .duration = take({"dur", "duration", "tinf"}, false),
          .addl = take({"addl"}, true),
          .ii = take({"ii"}, true),
          .ss = take({"ss"}, strict),
          .interval = take({"interval"}, false),
          .evid = take({"evid"}, true),
          .mdv = take({"mdv"}, true),
          .cmt = take({"cmt"}, true),
          .dvid = take({"dvid", "ytype"}, true),
          .cens = take({"cens"}, true),
          .ignore = ignore != nullptr && base::has(ignore->labels, "C") ? ignore : nullptr,
          .dv = named(columns.all(), {"dv"})};
}

std::optional<DoseColumns> take_for_model(FreeColumns& columns, const Schema& trained) {
  if (trained.doses.empty()) return {};
  TableOptions own{.id = trained.id,
                   .columns = trained.coordinates,
                   .covariates = trained.covariates,
                   .events = trained.events};
  std::erase(*own.covariates, trained.infusion);
  const Columns open = columns.unclaimed(own);
  if (const Column* amount = columns.find(trained.doses)) {
    return take_all(columns, open, *amount,
                    !trained.infusion.empty() || named(open, {"evid"}) != nullptr);
  }
  const Column* other = named(open, {"evid", "addl"});
  if (const Columns doses = those(open, Hint::dose); !doses.empty()) other = doses[0];
  if (other != nullptr) {
    base::refuse_table("The model reads doses from " + base::in_quotes(trained.doses) +
                       ", which this table lacks, though it has " + base::in_quotes(other->name) +
                       ". Give the amounts that name.");
  }
  const Column* mdv = named(open, {"mdv"});
  if (mdv == nullptr && trained.infusion.empty()) return {};
  return DoseColumns{.mdv = mdv};
}

}  // namespace

double dose_cell(const Column* column, Index row) {
  if (column == nullptr || std::isnan(column->cells[row])) return 0;
  const double cell = column->cells[row];
  if (column->labels.empty() && std::abs(cell) <= k_largest_value) return cell;
  const std::string text = cell_text(*column, row);
  if (means_missing(text)) return 0;
  const auto number = plain_number(text);
  if (!number || !(std::abs(*number) <= k_largest_value)) {
    base::refuse_table("The dosing column " + base::in_quotes(column->name) + " holds " +
                       base::in_quotes(text) + " in row " + std::to_string(row + 1) +
                       ", where it needs a number.");
  }
  return *number;
}

std::optional<DoseColumns> take_dose_columns(FreeColumns& columns, const TableOptions& options,
                                             const Schema* trained) {
  if (trained != nullptr) return take_for_model(columns, *trained);
  if (options.kind == Kind::snapshots) return {};
  Columns open = columns.unclaimed(options);
  // Infusions are reported as a covariate, so naming their rate as one must change nothing.
  const Column* rate = named(columns.all(), {"rate"});
  if (rate != nullptr && options.covariates &&
      find_name(*options.covariates, rate->name) != k_no_index) {
    open.push_back(rate);
  }
  const Column* marker = named(open, {"evid", "addl"});
  const Column* amount = find_amount(columns, open, options);
  if (amount == nullptr) {
    const Column* mdv = named(open, {"mdv"});
    if (marker == nullptr && mdv == nullptr) return {};
    // Without doses, the reader of the records checks that no row claims to be one.
    if (!those(open, Hint::dose).empty()) ask_for_role(those(open, Hint::dose));
    DoseColumns records{.addl = named(open, {"addl"}), .evid = named(open, {"evid"}), .mdv = mdv};
    for (const Column* column : {records.addl, records.evid, mdv}) {
      if (column != nullptr) columns.take(*column);
    }
    return records;
  }
  const bool is_amt = named({amount}, {"amt"}) != nullptr;
  const bool strict = marker != nullptr || named(open, {"mdv"}) != nullptr ||
                      (is_amt && named(columns.all(), {"dv"}) != nullptr);
  const auto qualified = [&](Names names) {
    return hint_of(amount->name) == Hint::dose && holds_numbers(*amount) &&
           qualifies(named(open, names), *amount) &&
           std::ranges::any_of(amount->cells, [](double cell) { return !(cell > 0); });
  };
  if (!strict && !qualified({"rate"}) && !qualified({"ii", "interval"}) &&
      !qualified({"dur", "duration", "tinf"})) {
    return {};
  }
  return take_all(columns, open, *amount, strict);
}

std::optional<DoseColumns> take_lone_dose(FreeColumns& columns, const Column* ids,
                                          const TableOptions& options, Dataset& data) {
  // Whoever names both the measurements and the covariates has chosen every role.
  if (!options.columns.empty() && options.covariates) return {};
  const Columns open = columns.unclaimed(options);
  const auto is_measurement = [](const Column& column) {
    return hint_of(column.name) != Hint::dose &&
           (column.labels.empty() || hint_of(column.name) == Hint::variable);
  };
  // A dose that is constant within each path is a property of the path, such as its arm.
  const auto changes = [&](const Column& column) {
    if (!holds_numbers(column)) return false;
    std::vector<double> amounts(column.cells.size());
    for (Index row = 0; row < amounts.size(); ++row) amounts[row] = dose_cell(&column, row);
    if (ids == nullptr) return levels_of(amounts).size() > 1;
    const Levels paths = levels_of(ids->cells);
    return crossed(paths, levels_of(amounts)).size() > paths.size();
  };
  const Columns doses = those(those(open, Hint::dose), changes);
  if (doses.empty() || those(columns.all(), is_measurement).empty()) return {};
  const bool sparse = std::ranges::any_of(doses[0]->cells, [](double cell) { return !(cell > 0); });
  if (doses.size() > 1 || !sparse) {
    if (!options.columns.empty()) return {};
    ask_for_role(doses);
  }
  data.notes.push_back(
      "Took " + base::in_quotes(doses[0]->name) +
      " as doses, each given at its row's time. If it is a regimen that holds, give `covariates`.");
  return take_all(columns, open, *doses[0], false);
}

}  // namespace driftline::table
