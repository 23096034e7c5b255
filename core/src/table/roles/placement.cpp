#include "table/roles/placement.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/roles/categories.hpp"

namespace driftline::table {
namespace {

constexpr double k_epsilon = std::numeric_limits<double>::epsilon();

// 0.1 + 0.2 is the time 0.3.
bool same_time(double earlier, double later) {
  return later - earlier <= 2 * k_epsilon * std::abs(later);
}

std::vector<Index> usable_rows(const std::vector<double>& times, std::size_t enrolments,
                               Dataset& data) {
  auto rows = timed_rows(times);
  const std::size_t untimed = times.size() - rows.size();
  if (untimed > std::max<std::size_t>(1, enrolments) && 4 * untimed > times.size()) {
    // This happens when a spreadsheet gives the time only where it changes.
    base::refuse_table(std::to_string(untimed) + " of the " + base::counted(times.size(), "row") +
                       " have no time in " + base::in_quotes(data.schema.time) +
                       ". Fill it in, or remove those rows.");
  }
  if (untimed > 0) {
    data.notes.push_back(enrolments > 0
                             ? "Took only covariates from " + base::counted(untimed, "row") +
                                   " with no time."
                             : "Left out " + base::counted(untimed, "row") + " with no time.");
  }
  return rows;
}

// Nanoseconds since 1970 have more digits than a double, and neighbours would merge unseen. It
// shows as a mean gap near the precision, or as one huge time in every row.
void require_resolution(double span, std::size_t gaps, double largest, bool repeats,
                        const Schema& schema) {
  const bool blurred = span > 0 ? span < 16 * k_epsilon * largest * static_cast<double>(gaps)
                                : repeats && largest * k_epsilon > 1;
  if (blurred) {
    base::refuse_table(
        "The times in " + base::in_quotes(schema.time) +
        " lie too close together for their size to be told apart. Subtract the first time "
        "from all of them.");
  }
}

// Gives the rank of each row's id in natural order.
std::vector<Index> rank_ids(const Column& id, std::span<const Index> rows,
                            std::vector<std::string>& ids) {
  Levels levels = levels_of(id.cells);
  std::vector<std::string> texts = level_texts(levels, id);
  // Among numbers NA is a gap; among letters it may be Namibia.
  const bool numbers = std::ranges::all_of(
      texts, [](const auto& text) { return plain_number(text) || means_missing(text); });
  std::vector<Index> rank(levels.size(), k_no_index);
  std::vector<Index> order;
  for (const Index row : rows) {
    const Index level = levels.of_row[row];
    if (level != k_no_index && rank[level] == 0) continue;
    if (level == k_no_index || texts[level].empty() ||
        (numbers && texts.size() > 1 && means_missing(texts[level]))) {
      base::refuse_table("Row " + std::to_string(row + 1) + " has no id in " +
                         base::in_quotes(id.name) + ". Every row needs one.");
    }
    rank[level] = 0;
    order.push_back(level);
  }
  const auto text_of = [&](Index level) -> std::string_view { return texts[level]; };
  if (!std::ranges::is_sorted(order, base::natural_less, text_of)) {
    std::ranges::sort(order, base::natural_less, text_of);
  }
  ids.reserve(order.size());
  for (const Index level : order) {
    base::require_utf8(texts[level]);
    if (ids.empty() || ids.back() != texts[level]) ids.push_back(std::move(texts[level]));
    rank[level] = static_cast<Index>(ids.size() - 1);
  }
  for (const Index row : rows) levels.of_row[row] = rank[levels.of_row[row]];
  return std::move(levels.of_row);
}

}  // namespace

Placement place_paths(const std::vector<double>& times, const Column* id, bool enrolments,
                      Dataset& data) {
  const Levels subjects = enrolments && id != nullptr ? levels_of(id->cells) : Levels{};
  const auto rows = usable_rows(times, subjects.size(), data);
  if (id == nullptr) data.ids = {""};
  const auto ranks =
      id != nullptr ? rank_ids(*id, rows, data.ids) : std::vector<Index>(times.size());
  Buckets paths = bucket(rows, ranks, data.ids.size());

  Placement placement{.point_of = std::vector<Index>(times.size(), k_no_index)};
  data.times.reserve(rows.size());
  placement.group_of.reserve(rows.size());
  double span = 0;
  double largest = 0;
  for (Index path = 0; path < paths.size(); ++path) {
    sort_by_time(paths[path], times);
    data.starts.push_back(data.times.size());
    for (const Index row : paths[path]) {
      if (data.times.size() == data.starts.back() || !same_time(data.times.back(), times[row])) {
        data.times.push_back(times[row]);
        placement.group_of.push_back(path);
      }
      placement.point_of[row] = static_cast<Index>(data.times.size() - 1);
    }
    span += data.times.back() - data.times[data.starts.back()];
    largest = std::max(largest, std::abs(data.times.back()));
  }
  data.starts.push_back(data.times.size());
  require_resolution(span, data.times.size() - paths.size(), largest,
                     data.times.size() < rows.size() && data.schema.variable.empty(), data.schema);
  placement.rows = std::move(paths.rows);
  if (subjects.size() == 0) return placement;
  std::vector<Index> first_point(subjects.size(), k_no_index);
  for (const Index row : placement.rows) {
    first_point[subjects.of_row[row]] = static_cast<Index>(data.starts[ranks[row]]);
  }
  for (Index row = 0; row < times.size(); ++row) {
    if (!std::isnan(times[row]) || subjects.of_row[row] == k_no_index) continue;
    placement.point_of[row] = first_point[subjects.of_row[row]];
  }
  auto undated = first_indices(times.size());
  std::erase_if(undated, [&](Index row) { return !std::isnan(times[row]); });
  placement.undated = bucket(undated, placement.point_of, data.times.size()).rows;
  return placement;
}

void refuse_look_alike_ids(const Dataset& data, bool given) {
  const auto times_of = [&](std::size_t path) {
    return std::span(data.times)
        .subspan(data.starts[path], data.starts[path + 1] - data.starts[path]);
  };
  bool plain = true;
  for (std::size_t path = 0; path < data.ids.size(); ++path) {
    plain = plain && std::ranges::none_of(data.ids[path], [](char c) { return (c & 0x80) != 0; });
    // The natural order puts ids that differ only in case side by side.
    if (path == 0 || !base::same_letters(data.ids[path - 1], data.ids[path])) continue;
    const auto is_shared = [&](double time) {
      return std::ranges::binary_search(times_of(path - 1), time);
    };
    const bool distinct = std::ranges::any_of(times_of(path), is_shared);
    if (given && distinct) continue;
    base::refuse_table("The ids " + base::in_quotes(data.ids[path - 1]) + " and " +
                       base::in_quotes(data.ids[path]) +
                       " differ only in letter case. If they are one subject, use one spelling. If "
                       "they are two, " +
                       (distinct ? "name their column with `id`." : "rename one."));
  }
  if (!plain) refuse_look_alikes(data.ids);
}

Placement place_snapshots(const std::vector<double>& times, const Column* label, Dataset& data) {
  Placement placement{.rows = usable_rows(times, 0, data),
                      .point_of = std::vector<Index>(times.size(), k_no_index)};
  sort_by_time(placement.rows, times);
  const Levels labels = label != nullptr ? levels_of(label->cells) : Levels{};
  std::vector<Index> latest_point(labels.size(), k_no_index);
  double time = 0;
  for (const Index row : placement.rows) {
    if (data.starts.empty() || !same_time(time, times[row])) {
      data.starts.push_back(data.times.size());
      time = times[row];
    }
    Index own = k_no_index;
    Index& point = label != nullptr && labels.of_row[row] != k_no_index
                       ? latest_point[labels.of_row[row]]
                       : own;
    if (point == k_no_index || point < data.starts.back()) {
      point = static_cast<Index>(data.times.size());
      data.times.push_back(time);
      placement.group_of.push_back(static_cast<Index>(data.starts.size() - 1));
    }
    placement.point_of[row] = point;
  }
  require_resolution(time - data.times[0], data.starts.size() - 1, std::abs(time), false,
                     data.schema);
  data.starts.push_back(data.times.size());
  if (label != nullptr) {
    placement.rows = bucket(placement.rows, placement.point_of, data.times.size()).rows;
  }
  return placement;
}

}  // namespace driftline::table
