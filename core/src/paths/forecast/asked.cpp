#include "paths/forecast/asked.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "base/errors.hpp"
#include "base/times.hpp"
#include "table/numbers.hpp"

namespace driftline::paths {
namespace {

constexpr double k_most_default_times = 32;
constexpr std::size_t k_most_quantiles = 199;

// The inverse of the standard normal distribution function, by bisection.
double normal_score(double level) {
  if (std::abs(std::abs(level - 0.5) - 0.45) < 1e-12) {
    return std::copysign(k_band_score, level - 0.5);
  }
  double low = -40;
  double high = 40;
  for (int i = 0; i < 64; ++i) {
    const double middle = (low + high) / 2;
    (std::erfc(-middle / std::numbers::sqrt2) / 2 < level ? low : high) = middle;
  }
  return high;
}

std::string leads_text(const Times& leads) {
  if (const auto* text = std::get_if<std::string>(&leads)) return *text;
  std::string text;
  for (const double lead : std::get<std::vector<double>>(leads)) {
    (text += text.empty() ? "" : ",") += table::number_text(lead);
  }
  return text;
}

// Multiples of the usual gap, up to the horizon. Gaps of about whole months follow the calendar.
std::string usual_leads(const Profile& profile, const TimeForm& form) {
  constexpr double k_month = 365.2425 * 86400 / 12;
  const double months = std::round(profile.spacing / k_month);
  const bool monthly =
      form.has_dates() && months >= 1 && std::abs(profile.spacing / k_month - months) < 0.1;
  const double count =
      std::clamp(std::floor(profile.horizon / profile.spacing + 0.1), 1.0, k_most_default_times);
  const double step = monthly ? months : std::stod(table::rounded_text(profile.spacing, 9));
  const std::string unit = monthly ? "mo" : form.in_seconds() ? "s" : "";
  const std::string first = table::number_text(step) + unit;
  return first + ":" + table::number_text(step * (count + 0.5)) + unit + ":" + first;
}

}  // namespace

AskedTimes::AskedTimes(const table::Dataset& data, const std::vector<double>& times)
    : AskedTimes(data, [](std::size_t) { return 0.0; }, [&](double) { return times; }) {}

AskedTimes::AskedTimes(const table::Dataset& data, const std::function<double(std::size_t)>& key_of,
                       const std::function<std::vector<double>(double)>& times_for)
    : first_rows_(1) {
  std::map<double, std::size_t> places;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const auto [place, added] = places.try_emplace(key_of(path), lists_.size());
    if (added) lists_.emplace_back(times_for(place->first));
    list_of_path_.push_back(place->second);
    first_rows_.push_back(first_rows_.back() + of(path).times.size());
    table::check_result_size(3. * static_cast<double>(first_rows_.back()));
  }
}

Table AskedTimes::blank_table(const table::Dataset& data, const std::vector<std::string>& names,
                              std::size_t repeats) const {
  table::check_result_size(static_cast<double>(first_rows_.back()) * static_cast<double>(repeats) *
                           static_cast<double>(names.size() + 2));
  const std::size_t rows = first_rows_.back() * repeats;
  // Each list's times are formatted once, in the order asked for, and then copied to its paths.
  std::vector<double> times;
  std::vector<std::size_t> firsts;
  for (const table::SortedTimes& list : lists_) {
    firsts.push_back(times.size());
    times.resize(times.size() + list.times.size());
    for (std::size_t i = 0; i < list.times.size(); ++i) {
      times[firsts.back() + list.places[i]] = list.times[i];
    }
  }
  Table table;
  if (!data.schema.id.empty()) {
    Column& id = table.columns.emplace_back(Column{.name = data.schema.id, .labels = data.ids});
    id.cells.reserve(rows);
    for (std::size_t path = 0; path < list_of_path_.size(); ++path) {
      id.cells.resize(first_rows_[path + 1] * repeats, static_cast<double>(path));
    }
  }
  for (Column& listed : table::time_columns(std::move(times), data.schema)) {
    Column& column = table.columns.emplace_back(
        Column{.name = listed.name, .labels = std::move(listed.labels), .times = listed.times});
    column.cells.reserve(rows);
    for (const std::size_t list : list_of_path_) {
      const double* first = listed.cells.data() + firsts[list];
      for (std::size_t i = 0; i < repeats; ++i) {
        column.cells.insert(column.cells.end(), first, first + lists_[list].times.size());
      }
    }
  }
  for (const std::string& name : names) {
    table.columns.push_back({name, std::vector(rows, table::k_empty_cell)});
  }
  return table;
}

std::size_t inputs_end(const training::Query& query, std::size_t path, double spacing) {
  const double* const times = query.data.times.data();
  return std::partition_point(times + query.data.starts[path], times + query.data.starts[path + 1],
                              [&](double time) {
                                return !query.until || base::not_after(time, *query.until, spacing);
                              }) -
         times;
}

std::optional<std::size_t> last_measured(const table::Dataset& data, std::size_t path,
                                         std::size_t end) {
  for (std::size_t row = end; row-- > data.starts[path];) {
    const auto values = data.row(row).first(data.schema.coordinates.size());
    if (!std::ranges::all_of(values, [](double value) { return std::isnan(value); })) return row;
  }
  return {};
}

AskedTimes future_times(const training::Query& query, const std::vector<double>& times,
                        const Profile& profile) {
  const table::Dataset& data = query.data;
  const std::optional<Times>& ahead = query.wanted.ahead;
  if (!times.empty()) {
    if (ahead) base::refuse_option("`times` and `ahead` cannot both be given");
    return {data, times};
  }
  const TimeForm& form = data.schema.time_form;
  const std::string leads = ahead ? leads_text(*ahead) : usual_leads(profile, form);
  const auto now = [&](std::size_t path) {
    return data.times[last_measured(data, path, inputs_end(query, path, profile.spacing))
                          .value_or(data.starts[path])];
  };
  return {data, now, [&](double time) { return times_ahead(time, leads, form); }};
}

AskedQuantiles::AskedQuantiles(const table::Schema& schema, double level,
                               const std::vector<double>& quantiles) {
  if (!(level > 0 && level < 1)) {
    base::refuse_option("`level` must lie between 0 and 1, as 0.95 does");
  }
  base::require_within(quantiles.size(), k_most_quantiles, "quantiles");
  scores = {normal_score((1 - level) / 2), -normal_score((1 - level) / 2)};
  std::vector<std::string> suffixes{"_lower", "_upper"};
  for (const double quantile : quantiles) {
    if (!(quantile > 0 && quantile < 1)) {
      base::refuse_option("`quantiles` must lie between 0 and 1, as 0.975 does");
    }
    const std::string suffix = "_q" + table::number_text(quantile);
    if (std::ranges::count(suffixes, suffix) > 0) continue;
    scores.push_back(normal_score(quantile));
    suffixes.push_back(suffix);
  }
  // A name gains an underscore while it is also a column's.
  std::set<std::string_view> taken(schema.coordinates.begin(), schema.coordinates.end());
  taken.insert({schema.id, schema.time});
  for (const std::string& coordinate : schema.coordinates) {
    names.push_back(coordinate);
    for (const std::string& suffix : suffixes) {
      names.push_back(coordinate + suffix);
      while (taken.contains(names.back())) names.back() += '_';
    }
  }
}

void write_row(const Predictions& predictions, std::size_t row, Table& table,
               std::size_t table_row) {
  const double* value = predictions.at(row, 0).data();
  for (Column& column :
       std::span(table.columns).last(predictions.coordinates * predictions.width())) {
    column.cells[table_row] = *value++;
  }
}

void in_batches(std::span<PathQuery> queries, std::size_t most_rows,
                const std::function<void(std::span<const PathQuery>, std::size_t rows)>& use) {
  while (!queries.empty()) {
    std::size_t count = 0;
    std::size_t rows = 0;
    for (; count < queries.size() && rows < std::max<std::size_t>(most_rows, 1); ++count) {
      queries[count].first_row = rows;
      rows += queries[count].times.size();
    }
    use(queries.first(count), rows);
    queries = queries.subspan(count);
  }
}

}  // namespace driftline::paths
