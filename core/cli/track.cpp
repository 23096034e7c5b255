#include <cmath>
#include <iostream>
#include <set>
#include <tuple>
#include <utility>

#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "report.hpp"
#include "spelling.hpp"

namespace driftline::cli {
namespace {

// Follows each subject of a stream of CSV lines, and forecasts after every line.
class Stream {
 public:
  explicit Stream(const Arguments& arguments)
      : model_(load_model(arguments.model)),
        reading_(model_.info().reading),
        request_(arguments.request(arguments.options(model_.table_options()))),
        options_(request_.table),
        ahead_(std::get<std::string>(request_.ahead.value())) {
    options_.header = 1;
    // This refuses now what would otherwise fail on every line.
    const std::unique_ptr<Tracker> trial = model_.track();
    std::ignore = forecast_from(*trial, 0);
  }

  [[nodiscard]] std::string answer(const std::string& header, const std::string& line) {
    const Table given = read_csv(header + "\n" + line, options_);
    if (!given.columns.empty() && given.columns[0].cells.empty()) {
      return {};  // a blank line or a comment
    }
    const Table row = model_.tidy(given, options_);
    if (row.columns[0].cells.size() > 1) {
      throw Error(
          ErrorCode::bad_table,
          "A feed takes one bolus a line. For infusions, repeats and steady states, use forecast.");
    }
    if (given.notation) options_.usual_notation = given.notation;
    tell_new(row.notes);
    const Column* id = row.columns[0].labels.empty() ? nullptr : row.columns.data();
    const std::size_t time_column = id != nullptr ? 1 : 0;
    const double time = row.columns[time_column].cells[0];
    std::map<std::string, double> values;
    for (std::size_t c = time_column + 1; c < row.columns.size(); ++c) {
      if (!std::isnan(row.columns[c].cells[0])) {
        values[row.columns[c].name] = row.columns[c].cells[0];
      }
    }

    auto& tracker = trackers_[id != nullptr ? id->labels[0] : ""];
    if (!tracker) tracker = model_.track();
    tracker->observe(time, values);
    Forecast forecast = forecast_from(*tracker, time);
    tell_new(forecast.notes);

    auto& columns = forecast.table.columns;
    const std::vector<double> first_label(columns[0].cells.size(), 0);
    columns.insert(columns.begin(),
                   reading_.time_form.pattern.empty()
                       ? Column{"as_of", std::vector(first_label.size(), time)}
                       : Column{"as_of", first_label, {format_time(time, reading_.time_form)}});
    if (id != nullptr) columns.insert(columns.begin(), {id->name, first_label, id->labels});
    return without_second_header(forecast.table);
  }

 private:
  Forecast forecast_from(Tracker& tracker, double now) const {
    return tracker.forecast(times_ahead(now, ahead_, reading_.time_form), request_.level,
                            request_.quantiles);
  }

  std::string without_second_header(const Table& table) {
    std::string text;
    bool is_header = true;
    write_csv(table, [&](std::string_view piece) {
      if (!std::exchange(is_header, false) || !std::exchange(began_, true)) text += piece;
    });
    return text;
  }

  void tell_new(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
      if (told_.insert(note).second) tell_notes({note});
    }
  }

  Model model_;
  Reading reading_;
  ForecastOptions request_;
  TableOptions options_;
  std::string ahead_;
  std::map<std::string, std::unique_ptr<Tracker>> trackers_;
  std::set<std::string> told_;
  bool began_ = false;
};

}  // namespace

int run_track(const Arguments& arguments) {
  Stream stream(arguments);
  const Output output("-", {arguments.model, "-"});
  std::string header;
  std::string line;
  int status = 0;
  for (std::size_t number = 1; std::getline(std::cin, line); ++number) {
    if (header.empty()) {
      if (!line.starts_with('#') && line != "\r") header = line;
      continue;
    }
    // One bad line should not cost a live feed its history.
    try {
      output.write(stream.answer(header, line));
    } catch (const Error& error) {
      tell("driftline: passed over line " + std::to_string(number) + ": " + spelled(error.what()) +
           "\n");
      status = 1;
    }
  }
  return status;
}

}  // namespace driftline::cli
