#include "table/dosing/records.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

// This many earlier doses come within 1% of steady state for half-lives of up to three intervals.
constexpr int k_run_in = 20;
// With room for fewer earlier doses, the level would still be that of the regimen before.
constexpr int k_shortest_run_in = 4;
constexpr std::size_t k_most_doses = 5'000'000;  // A table may expand to this many doses.

// These are the values of EVID, beside 2 for an event that is neither a dose nor a measurement.
constexpr double k_observation = 0;
constexpr double k_dose = 1;
constexpr double k_reset = 3;
constexpr double k_reset_and_dose = 4;

class RecordReader {
 public:
  RecordReader(const DoseColumns& columns, const Placement& placement, Dataset& data)
      : columns_(columns),
        placement_(placement),
        data_(data),
        unit_(data.schema.time_form.in_seconds() ? 3600 : 1) {}

  Records read() {
    Records records{std::vector<std::vector<Dose>>(data_.groups()),
                    std::vector<bool>(placement_.point_of.size())};
    Index group = k_no_index;
    for (const Index row : placement_.rows) {
      row_ = row;
      const Index point = placement_.point_of[row];
      if (group != placement_.group_of[point]) past_ = {};
      group = placement_.group_of[point];
      const bool gives_dose = read_event();
      if (gives_dose) add_doses(data_.times[point], records.doses[group]);
      records.measured[row] = read_measurement(gives_dose);
      if (records.measured[row] && !gives_dose) past_.sample = data_.times[point];
      past_.began = true;
    }
    if (steady_states_ > 0) {
      data_.notes.push_back("Wrote out " + base::counted(steady_states_, "steady state") +
                            " as up to " + std::to_string(k_run_in) +
                            " earlier doses each, back to the record before.");
    }
    if (unit_ != 1 && (columns_.ii != nullptr || columns_.interval != nullptr ||
                       columns_.rate != nullptr || columns_.duration != nullptr)) {
      data_.notes.emplace_back("The intervals, durations and rates of doses are read in hours.");
    }
    return records;
  }

 private:
  // This is what the rows so far have said of the current path.
  struct Past {
    bool began = false;
    double sample = -HUGE_VAL;  // This is the time of the latest measurement.
    Dose dose{-HUGE_VAL};       // This is the latest dose.
  };

  [[nodiscard]] double cell(const Column* column) const { return dose_cell(column, row_); }

  [[noreturn]] void refuse(const Column* column, const std::string& problem) const {
    base::refuse_table(base::in_quotes(column->name) + " is " +
                       base::in_quotes(cell_text(*column, row_)) + " in row " +
                       std::to_string(row_ + 1) + ", " + problem);
  }

  // Refuses a second value of a column such as CMT. `first` is the row of the first.
  void require_one(const Column* column, Index& first, const std::string& what) const {
    if (column == nullptr || means_missing(cell_text(*column, row_)) ||
        cell_text(*column, row_) == "0") {
      return;
    }
    if (first == k_no_index) first = row_;
    if (column->cells[row_] == column->cells[first]) return;
    refuse(column, "but " + base::in_quotes(cell_text(*column, first)) + " in row " +
                       std::to_string(first + 1) + ". " + what);
  }

  // Returns whether the row gives a dose.
  bool read_event() {
    if (columns_.ignore != nullptr && cell_text(*columns_.ignore, row_) == "C") {
      refuse(columns_.ignore,
             "which often marks a row to leave out. Remove those rows, or the column.");
    }
    const double amount = cell(columns_.amount);
    for (const Column* column : {columns_.rate, columns_.addl, columns_.ss}) {
      if (amount == 0 && cell(column) != 0 && cell(columns_.evid) != k_dose) {
        refuse(column, "which has no amount. Give each dose its amount.");
      }
    }
    if (columns_.evid == nullptr) return amount != 0;
    const double event = cell(columns_.evid);
    if (event != std::floor(event) || event < k_observation || event > k_reset_and_dose) {
      refuse(columns_.evid, "and only the events 0 to 4 are known.");
    }
    if (event >= k_reset && past_.began) {
      refuse(columns_.evid,
             "which resets the subject. Give the rows from each reset on an id of their own.");
    }
    const bool gives_dose = event == k_dose || event == k_reset_and_dose;
    if (gives_dose && columns_.amount == nullptr) {
      refuse(columns_.evid,
             "which marks a dose, but no column is named AMT. Name the one column of amounts with "
             "`events`.");
    }
    if (!gives_dose && amount != 0) refuse(columns_.amount, "whose EVID does not mark a dose.");
    return gives_dose;
  }

  bool read_measurement(bool gives_dose) {
    if (cell(columns_.mdv) != 0 || cell(columns_.evid) != k_observation) return false;
    // NONMEM does not read DV on a dose's row. Other tables may well measure there.
    if (gives_dose && columns_.dv != nullptr && columns_.mdv == nullptr) return false;
    if (cell(columns_.cens) != 0) {
      refuse(columns_.cens,
             "and censored values are not modelled. Set MDV to 1 there, or remove the column to "
             "take them as measured.");
    }
    const std::string advice =
        "Give each kind of measurement a column of its own, and remove this one.";
    if (!gives_dose) require_one(columns_.cmt, first_sample_, advice);
    require_one(columns_.dvid, first_kind_, advice);
    return true;
  }

  [[nodiscard]] double read_rate(double amount) const {
    for (const Column* column : {columns_.rate, columns_.duration}) {
      if (cell(column) < 0) {
        refuse(column, "which leaves the infusion to a model. Give its rate, or 0 for a bolus.");
      }
      if (cell(column) > 0 && amount <= 0) {
        refuse(column, "but an infusion needs a positive amount.");
      }
    }
    const double duration = cell(columns_.duration);
    const double rate =
        (cell(columns_.rate) > 0 || duration == 0 ? cell(columns_.rate) : amount / duration) /
        unit_;
    if (rate > k_largest_value || (rate > 0 && amount / rate > k_largest_value)) {
      refuse(columns_.amount, "and its infusion is too fast or too slow.");
    }
    return rate;
  }

  // Counts the earlier doses that stand for a steady state. They come after the records before,
  // whose history must not change.
  int run_in(const Dose& given, double interval) {
    if (cell(columns_.ss) != 0 && cell(columns_.ss) != 1) {
      refuse(columns_.ss, "and only 0 and 1 are known. Write that regimen out with ADDL and II.");
    }
    const double earliest = std::max(past_.dose.time + interval / 2, past_.sample);
    const auto count =
        static_cast<int>(std::clamp((given.time - earliest) / interval, 0.0, 1.0 * k_run_in));
    const bool continues = past_.dose.amount == given.amount &&
                           given.time - past_.dose.time < (count + 2.5) * interval;
    if (columns_.ss != nullptr && count < k_shortest_run_in && !continues) {
      refuse(columns_.ss,
             "too soon after other records for a steady state to build up. Give the rows from "
             "there on an id of their own.");
    }
    ++steady_states_;
    return count;
  }

  void add_doses(double time, std::vector<Dose>& doses) {
    const double amount = cell(columns_.amount);
    if (amount < 0 && (columns_.evid != nullptr || columns_.dv != nullptr)) {
      refuse(columns_.amount, "but a dose cannot be negative.");
    }
    require_one(columns_.cmt, first_dose_,
                "A model takes doses by one route, so fit each route alone.");
    const Dose given{time, amount, read_rate(amount)};
    const Column* spacing = columns_.ii != nullptr ? columns_.ii : columns_.interval;
    const double interval = unit_ * cell(spacing);
    const double repeats = cell(columns_.addl);
    if (repeats < 0 || repeats != std::floor(repeats)) {
      refuse(columns_.addl, "but must count further doses.");
    }
    if (interval < 0) refuse(spacing, "but an interval cannot be negative.");
    for (const Column* column : {columns_.addl, columns_.ss}) {
      if (cell(column) != 0 && interval == 0) {
        refuse(column, "which needs the interval between doses in II.");
      }
    }
    const bool bare_interval = interval > 0 && columns_.addl == nullptr && columns_.ss == nullptr;
    if (bare_interval && spacing == columns_.ii) {
      refuse(spacing, "but no column ADDL or SS says which doses it repeats.");
    }
    const int earlier = cell(columns_.ss) != 0 || bare_interval ? run_in(given, interval) : 0;
    count_ += static_cast<std::uint64_t>(std::min(repeats, 1e18)) + earlier + 1;
    base::require_within(count_, k_most_doses,
                         "doses, once ADDL and steady states are written out");
    for (int k = -earlier; k <= repeats; ++k) {
      doses.push_back({time + k * interval, amount, given.rate});
    }
    if (doses.back().time >= past_.dose.time) past_.dose = doses.back();
  }

  const DoseColumns& columns_;
  const Placement& placement_;
  Dataset& data_;
  double unit_;  // Beside dates and clock times, NONMEM counts intervals and rates in hours.
  Index row_ = 0;
  Past past_;
  Index first_dose_ = k_no_index;
  Index first_sample_ = k_no_index;
  Index first_kind_ = k_no_index;
  std::uint64_t count_ = 0;
  std::size_t steady_states_ = 0;
};

}  // namespace

Records read_records(const DoseColumns& columns, const Placement& placement, Dataset& data) {
  return RecordReader(columns, placement, data).read();
}

}  // namespace driftline::table
