// This file writes times in a table's own form.

#include "base/text.hpp"
#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"
#include "table/dataset/results.hpp"
#include "table/label_index.hpp"
#include "table/numbers.hpp"
#include "table/time/calendar.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

std::vector<std::string> format_times(std::span<const double> times, const TimeForm& form) {
  if (form.in_seconds()) return format_stamps(times, form);
  std::vector<std::string> texts;
  for (const double time : times) {
    std::string text = form.pattern.empty() ? "%f" : form.pattern;
    texts.push_back(text.replace(text.find("%f"), 2, number_text(time)));
  }
  return texts;
}

}  // namespace

std::vector<Column> time_columns(std::vector<double> times, const Schema& schema) {
  std::vector<Column> columns;
  if (schema.time_form.pattern.empty()) {
    columns.push_back({schema.time, std::move(times)});
    return columns;
  }
  const Levels levels = levels_of(times);
  std::vector<double> distinct;
  distinct.reserve(levels.size());
  for (const Index row : levels.example) distinct.push_back(times[row]);
  auto texts = format_times(distinct, schema.time_form);

  auto names = base::split_at(schema.time, ',');
  const auto parts = texts.empty() ? names.size() : base::split_at(texts[0], k_cell_break).size();
  if (parts != names.size()) names = {schema.time};
  for (std::size_t part = 0; part < names.size(); ++part) {
    LabelIndex labels;
    std::vector<Index> label_of_level;
    label_of_level.reserve(texts.size());
    for (const auto& text : texts) {
      label_of_level.push_back(labels.add(base::split_at(text, k_cell_break)[part]));
    }
    Column& column = columns.emplace_back(Column{std::string(names[part]), times, labels.take()});
    if (names.size() == 1 && schema.time_form.in_seconds()) {
      LabelTimes spelt{schema.time_form, std::vector<double>(column.labels.size())};
      for (std::size_t i = 0; i < distinct.size(); ++i) {
        spelt.seconds[label_of_level[i]] = distinct[i];
      }
      column.times = std::make_shared<LabelTimes>(std::move(spelt));
    }
    for (std::size_t row = 0; row < times.size(); ++row) {
      if (levels.of_row[row] != k_no_index) column.cells[row] = label_of_level[levels.of_row[row]];
    }
  }
  return columns;
}

}  // namespace driftline::table

namespace driftline {

Column date_column(std::string name, std::vector<double> seconds, std::optional<int> zone) {
  const TimeForm form{zone ? "%Y-%m-%d %H:%M:%S%z" : "%Y-%m-%d", zone.value_or(0)};
  Column column = std::move(table::time_columns(std::move(seconds), {.time_form = form}).front());
  column.name = std::move(name);
  return column;
}

std::string format_time(double time, const TimeForm& form) {
  std::string text = table::format_times({&time, 1}, form)[0];
  std::ranges::replace(text, table::k_cell_break, ' ');
  return text;
}

std::string format_duration(double length, const TimeForm& form) {
  if (!form.in_seconds()) return table::rounded_text(length, 4);
  if (length >= 2 * table::k_day_seconds) {
    return table::rounded_text(length / table::k_day_seconds, 4) + " d";
  }
  if (length >= 3600) return table::rounded_text(length / 3600, 3) + " h";
  return length >= 120 ? table::rounded_text(length / 60, 3) + " min"
                       : table::rounded_text(length, 3) + " s";
}

}  // namespace driftline
