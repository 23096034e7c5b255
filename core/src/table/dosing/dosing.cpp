#include "table/dosing/dosing.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace driftline::table {
namespace {

// AMT and RATE are rounded in files, so an infusion that ends within this share of its length from
// a row ends at that row. Repeated doses only need room for the rounding of their sums.
constexpr double k_end_tolerance = 1e-4;
constexpr double k_time_tolerance = 1e-14;

// Gives the nearest of the sorted times if it is within the tolerance, and otherwise `time`.
double snapped(double time, std::span<const double> times, double tolerance) {
  auto near = std::ranges::lower_bound(times, time);
  if (near == times.end() || (near != times.begin() && time - near[-1] < *near - time)) --near;
  return std::abs(*near - time) <= std::max(tolerance, k_time_tolerance * std::abs(time)) ? *near
                                                                                          : time;
}

double end_among(const Dose& dose, std::span<const double> times) {
  return snapped(dose.end(), times, k_end_tolerance * (dose.end() - dose.time));
}

void sort_and_merge(std::vector<double>& times) {
  std::ranges::sort(times);
  const auto same = [](double a, double b) { return b - a <= k_time_tolerance * std::abs(b); };
  times.erase(std::unique(times.begin(), times.end(), same), times.end());
}

// Counts the steps from one value to the next within a path, and those at which the value changes.
std::pair<std::size_t, std::size_t> steps_and_changes(const Field& field,
                                                      const Placement& placement) {
  std::size_t steps = 0;
  std::size_t changes = 0;
  for (std::size_t i = 1; i < field.values.size(); ++i) {
    if (placement.group_of[field.points[i]] != placement.group_of[field.points[i - 1]]) continue;
    ++steps;
    changes += field.values[i] != field.values[i - 1];
  }
  return {steps, changes};
}

}  // namespace

Dosing::Dosing(const DoseColumns& columns, Placement& placement, Dataset& data)
    : columns_(columns),
      records_(read_records(columns, placement, data)),
      placement_(placement),
      data_(data) {
  place_doses(placement);
  for (Index group = 0; group < data.groups(); ++group) fill_path(group);
}

void Dosing::place_doses(Placement& placement) {
  std::vector<double> all_times;
  std::vector<std::size_t> starts;
  std::vector<Index> moved;  // This is the new place of each old point.
  placement.group_of.clear();
  for (Index group = 0; group < data_.groups(); ++group) {
    const auto own =
        std::span(data_.times)
            .subspan(data_.starts[group], data_.starts[group + 1] - data_.starts[group]);
    std::vector<double> times(own.begin(), own.end());
    const auto add = [&](auto time_of) {
      std::vector<double> more;
      for (const Dose& dose : records_.doses[group]) more.push_back(time_of(dose));
      std::erase_if(more, [&](double time) { return std::ranges::binary_search(times, time); });
      sort_and_merge(more);
      times.insert(times.end(), more.begin(), more.end());
      std::ranges::sort(times);
    };
    add([&](const Dose& dose) { return snapped(dose.time, times, 0); });
    add([&](const Dose& dose) { return end_among(dose, times); });
    starts.push_back(all_times.size());
    for (const double time : own) {
      moved.push_back(static_cast<Index>(all_times.size() +
                                         (std::ranges::lower_bound(times, time) - times.begin())));
    }
    first_rows_.push_back(moved[data_.starts[group]]);
    all_times.insert(all_times.end(), times.begin(), times.end());
    placement.group_of.resize(all_times.size(), group);
  }
  starts.push_back(all_times.size());
  for (const Index row : placement.rows) placement.point_of[row] = moved[placement.point_of[row]];
  data_.times = std::move(all_times);
  data_.starts = std::move(starts);
}

void Dosing::fill_path(Index group) {
  const std::size_t start = data_.starts[group];
  const auto times = std::span(data_.times).subspan(start, data_.starts[group + 1] - start);
  const auto place_of = [&](double time) {
    return std::ranges::lower_bound(times, snapped(time, times, HUGE_VAL)) - times.begin();
  };
  struct Change {
    double bolus = 0;
    double rate = 0;
    int infusions = 0;
  };
  std::vector<Change> changes(times.size());
  for (const Dose& dose : records_.doses[group]) {
    Change& first = changes[place_of(dose.time)];
    Change& last = changes[place_of(dose.end())];
    if (&first == &last) {
      first.bolus += dose.amount;
      continue;
    }
    first.rate += dose.rate;
    last.rate -= dose.rate;
    ++first.infusions;
    --last.infusions;
  }
  double rate = 0;
  int under_way = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    under_way += changes[i].infusions;
    rate = under_way > 0 ? rate + changes[i].rate : 0;  // Rounding must not leave a trickle.
    infusions_.points.push_back(static_cast<Index>(start + i));
    infusions_.values.push_back(rate);
    // The first point always has a value, so that a plan with no drug is still a path.
    if (i > 0 && changes[i].bolus == 0) continue;
    boluses_.points.push_back(static_cast<Index>(start + i));
    boluses_.values.push_back(changes[i].bolus);
  }
}

std::vector<Index> Dosing::measured_rows() const {
  std::vector<Index> rows = placement_.rows;
  std::erase_if(rows, [&](Index row) { return !records_.measured[row]; });
  return rows;
}

Field Dosing::read(const Column& column, const FieldReader& reader,
                   const TableOptions& options) const {
  const auto among = [&](const auto& names) { return find_name(names, column.name) != k_no_index; };
  const Schema& schema = data_.schema;
  const bool measurement =
      among(options.columns) || among(schema.coordinates) || &column == columns_.dv;
  if (!measurement) {
    Field field = reader.read(column.name, placement_.rows, placement_);
    const auto [steps, changes] = steps_and_changes(field, placement_);
    // A value such as a weight is carried from row to row. Columns derived from the measurement
    // are not, or hold 0 on the rows of doses.
    const bool carried = field.levels.empty() && field.values.size() == placement_.rows.size() &&
                         4 * changes < steps && !base::has(field.values, 0.0);
    if (changes == 0 || carried || among(options.events) || among(schema.events) ||
        among(schema.covariates) || among(schema.categories) ||
        (options.covariates && among(*options.covariates))) {
      if (changes > 0 && carried) field.use = Use::covariate;
      if (hint_of(column.name) == Hint::dose) field.use = Use::none;
      // The doses that lead up to a steady state need the covariates too.
      for (std::size_t i = 0;
           i < field.points.size() && !among(options.events) && !among(schema.events); ++i) {
        const Index group = placement_.group_of[field.points[i]];
        if (field.points[i] == first_rows_[group]) {
          field.points[i] = static_cast<Index>(data_.starts[group]);
        }
      }
      if (columns_.dv != nullptr && field.use == Use::open) field.use = Use::property;
      return field;
    }
  }
  // Several doses whose rows all hold exactly 0 show that it stands for "not measured" there.
  std::vector<Index> rows = measured_rows();
  const auto is_dose = [&](Index row) { return dose_cell(columns_.amount, row) != 0; };
  const auto is_late_dose = [&](Index row) {
    return is_dose(row) &&
           placement_.point_of[row] != first_rows_[placement_.group_of[placement_.point_of[row]]];
  };
  if (std::ranges::any_of(rows, is_late_dose) && std::ranges::all_of(rows, [&](Index row) {
        return !is_dose(row) || column.cells[row] == 0;
      })) {
    std::erase_if(rows, is_dose);
  }
  Field field = reader.read(column.name, rows, placement_);
  if (columns_.dv != nullptr) field.use = measurement ? Use::coordinate : Use::none;
  if (hint_of(column.name) == Hint::dose) field.use = Use::none;
  return field;
}

void Dosing::add_fields(std::vector<Field>& fields, bool trained) {
  Schema& schema = data_.schema;
  const bool infused = std::ranges::any_of(infusions_.values, [](double rate) { return rate > 0; });
  const Column* source = columns_.rate != nullptr ? columns_.rate : columns_.duration;
  if (!trained) {
    if (columns_.amount == nullptr) return;
    schema.doses = columns_.amount->name;
    if (infused) schema.infusion = source == columns_.rate ? source->name : schema.doses + " rate";
  } else if (infused && schema.infusion.empty()) {
    base::refuse_table(base::in_quotes(source->name) +
                       " gives infusions, but the model was trained on boluses alone.");
  }
  boluses_.name = schema.doses;
  fields.push_back(std::move(boluses_));
  infusions_.name = schema.infusion;
  if (!schema.infusion.empty()) fields.push_back(std::move(infusions_));
}

}  // namespace driftline::table
