#include "table/roles/fields.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/roles/categories.hpp"

namespace driftline::table {
namespace {

// A quantity is a number with a sign or a unit beside it, as in "$5.20", "7%" or "3.5 kg".
bool is_quantity(std::string_view text) {
  const auto first = std::ranges::find_if(text, base::is_digit);
  const auto stop = std::find_if_not(
      first, text.end(), [](char c) { return base::is_digit(c) || c == '.' || c == ','; });
  const std::string_view unit(stop, text.end());
  return first != stop && std::none_of(text.begin(), first, base::is_letter) && unit.size() <= 8 &&
         std::ranges::none_of(unit, base::is_digit);
}

}  // namespace

FieldReader::FieldReader(const Column& column, const std::vector<std::string>& missing)
    : column_(column) {
  for (const auto& code : missing) {
    if (const auto number = plain_number(base::trimmed(code))) codes_.push_back(*number);
  }
  for (const auto& label : column.labels) {
    // Only `read_csv` knows what a comma means.
    const auto number =
        base::has(label, ',') ? std::nullopt : written_number(label, Decimal::point);
    numbers_.push_back(number.value_or(k_empty_cell));
    is_text_.push_back(!number && !means_missing(label, missing));
  }
  // Python's None is a gap among numbers, but elsewhere a level, as in a column of treatments.
  if (!all_empty(numbers_) || find_name(missing, "none") != k_no_index) return;
  for (std::size_t label = 0; label < is_text_.size(); ++label) {
    if (base::same_letters(column.labels[label], "none")) is_text_[label] = true;
  }
}

Field FieldReader::read(std::string name, std::span<const Index> rows,
                        const Placement& placement) const {
  Field field{.name = std::move(name)};
  const auto blame = [&](Index row, std::string_view problem) {
    const std::string cell = base::in_quotes(cell_text(column_, row));
    field.fault = base::in_quotes(field.name) + " holds " + cell + " in row " +
                  std::to_string(row + 1) + ", which is " + std::string(problem) +
                  ". Correct it, or give `missing=" + cell + "` if it means not observed.";
  };
  field.points.reserve(rows.size());
  field.values.reserve(rows.size());
  std::size_t texts = 0;
  for (const Index row : rows) {
    double value = column_.cells[row];
    if (!numbers_.empty() && !std::isnan(value)) {
      const auto label = static_cast<std::size_t>(value);
      if (is_text_[label] && texts++ == 0) blame(row, "not a number");
      value = numbers_[label];
    }
    if (std::isnan(value) || base::has(codes_, value)) continue;
    if (std::abs(value) > k_largest_value && field.fault.empty()) blame(row, "too large");
    field.points.push_back(placement.point_of[row]);
    field.values.push_back(value);
  }
  if (texts > 0) {
    // Any real share of numbers marks a measurement with remarks such as "<0.1" in it.
    field.some_numbers = 4 * field.values.size() >= texts;
    read_as_text(field, rows, placement);
    field.quantities = field.levels.size() > 2 && std::ranges::all_of(field.levels, is_quantity);
  }
  field.points.shrink_to_fit();
  field.values.shrink_to_fit();
  return field;
}

void FieldReader::read_as_text(Field& field, std::span<const Index> rows,
                               const Placement& placement) const {
  field.points.clear();
  field.values.clear();
  for (const Index row : rows) {
    if (std::isnan(column_.cells[row])) continue;
    const auto label = static_cast<std::size_t>(column_.cells[row]);
    if (std::isnan(numbers_[label]) ? !is_text_[label] : base::has(codes_, numbers_[label])) {
      continue;
    }
    field.points.push_back(placement.point_of[row]);
    field.values.push_back(column_.cells[row]);
  }
  const Levels levels = levels_of(field.values);
  std::vector<std::string> texts;
  texts.reserve(levels.size());
  for (const Index first : levels.example) {
    texts.push_back(column_.labels[static_cast<std::size_t>(field.values[first])]);
  }
  Categories categories = categories_of(texts, sizes_of(levels));
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    field.values[i] = categories.of_level[levels.of_row[i]];
  }
  field.levels = std::move(categories.names);
}

std::vector<std::string> names_of(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

void require_numbers(const Field& field) {
  if (!field.fault.empty()) base::refuse_table(field.fault);
}

std::vector<Field> indicators(const Field& field, const std::vector<std::string>& levels) {
  base::require_within(std::uint64_t{levels.size()} * field.values.size(), k_max_cells, "cells");
  std::vector<Field> fields;
  fields.reserve(levels.size());
  for (const auto& level : levels) fields.push_back({.name = field.name + "=" + level});
  std::vector<Index> known;
  known.reserve(field.levels.size());
  for (const auto& level : field.levels) known.push_back(find_name(levels, level));
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    const double value = field.values[i];
    const Index level = known.empty() ? find_name(levels, number_text(value))
                                      : known[static_cast<std::size_t>(value)];
    for (std::size_t f = 0; f < fields.size() && level != k_no_index; ++f) {
      fields[f].points.push_back(field.points[i]);
      fields[f].values.push_back(f == level ? 1 : 0);
    }
  }
  return fields;
}

}  // namespace driftline::table
