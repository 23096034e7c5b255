#include "report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "spelling.hpp"

namespace driftline::cli {
namespace {

using Row = std::vector<std::string>;

std::string printed(const char* format, double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), format, value);
  return text.data();
}

// Names come from users' files, and must not steer the terminal.
std::string printable(std::string text, char allowed = ' ') {
  std::ranges::replace_if(
      text, [&](char c) { return ((c & 0xE0) == 0 || c == 0x7f) && c != allowed; }, '?');
  return text;
}

std::size_t characters(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) (text += text.empty() ? "" : ", ") += item;
  return text;
}

std::string entry(std::string label, const std::string& value) {
  label.resize(13, ' ');
  return value.empty() ? "" : "  " + label + printable(value) + "\n";
}

std::string note_lines(const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += "Note: " + printable(spelled(note)) + "\n";
  return text;
}

Row error_row(std::string label, const Errors& errors) {
  if (errors.count == 0) return {std::move(label), "0"};
  return {std::move(label),
          std::to_string(errors.count),
          figure(errors.mse),
          figure(errors.mae),
          std::isnan(errors.coverage) ? "-" : printed("%.1f%%", 100 * errors.coverage),
          figure(errors.last_value_mse),
          figure(errors.population_mean_mse)};
}

std::string path_report(const PathScores& scores, const TimeForm& form) {
  std::vector<Row> rows = {
      {"", "values", "MSE", "MAE", "in 90% band", "last-value MSE", "mean MSE"},
      error_row("overall", scores.overall)};
  if (scores.by_coordinate.size() > 1) {
    rows.push_back({"by coordinate"});
    for (const auto& [name, errors] : scores.by_coordinate) {
      rows.push_back(error_row("  " + name, errors));
    }
  }
  rows.push_back({"by lead time"});
  for (const auto& [from, to, errors] : scores.by_lead) {
    rows.push_back(error_row(
        "  " + format_duration(from, form) + (from == to ? "" : " to " + format_duration(to, form)),
        errors));
  }
  return aligned(rows) +
         "The last two columns are baselines: the last observed value, and the training data's "
         "mean.\n";
}

std::string snapshot_report(const Evaluation& evaluation, const TimeForm& form) {
  std::vector<Row> rows = {{"time", "points", "W1", "floor", "unmoved", "energy", "spread"}};
  std::vector<Row> by_coordinate = {{"W1 by coordinate"}};
  for (const std::string& name : evaluation.coordinates) by_coordinate.push_back({"  " + name});
  for (const SnapshotScore& score : evaluation.snapshots) {
    const std::string time = format_time(score.time, form);
    rows.push_back({time, std::to_string(score.count),
                    figure(score.w1) + (score.estimated ? "~" : ""),
                    figure(score.floor) + (score.floor_from_halves ? "*" : ""),
                    figure(score.unmoved), figure(score.energy), figure(score.spread)});
    by_coordinate[0].push_back(time);
    for (std::size_t c = 0; c < score.w1_by_coordinate.size(); ++c) {
      by_coordinate.at(c + 1).push_back(figure(score.w1_by_coordinate[c]));
    }
  }
  std::string text =
      aligned(rows) +
      "floor: W1 between two true samples. unmoved: W1 if the population stays where it was.\n"
      "spread: the forecast's over the observed one.\n";
  if (std::ranges::any_of(evaluation.snapshots, &SnapshotScore::floor_from_halves)) {
    text += "* Estimated from two halves of the snapshot.\n";
  }
  if (std::ranges::any_of(evaluation.snapshots, &SnapshotScore::estimated)) {
    text += "~ An estimate: the samples are too large for an exact W1.\n";
  }
  return evaluation.coordinates.size() > 1 ? text + "\n" + aligned(by_coordinate) : text;
}

std::string model_lines(const ModelInfo& info) {
  const TimeForm& form = info.reading.time_form;
  std::vector<std::string> sigma;
  std::ranges::transform(info.sigma, std::back_inserter(sigma), figure);
  std::string text = "Model of " + std::to_string(info.parameters) + " parameters\n" +
                     entry("solver step", format_duration(info.step, form)) +
                     entry("horizon", format_duration(info.horizon, form));
  for (std::size_t from = 0; from < info.formula.size();) {
    const std::size_t stop = std::min(info.formula.find('\n', from), info.formula.size());
    text += entry(from == 0 ? "drift" : "", info.formula.substr(from, stop - from));
    from = stop + 1;
  }
  return text + entry("sigma", listed(sigma));
}

}  // namespace

std::string figure(double value) { return std::isnan(value) ? "-" : printed("%.4g", value); }

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t c = 0; c < row.size(); ++c) {
      widths[c] = std::max(widths[c], characters(row[c]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      if (c == 1) text.append(widths[0] - characters(row[0]), ' ');
      if (c > 0) text.append(2 + widths[c] - characters(row[c]), ' ');
      text += printable(row[c]);
    }
    text += '\n';
  }
  return text;
}

std::string report(const Reading& reading) {
  constexpr double k_example = 1706659200;  // 31 January 2024, whose day cannot be a month
  const TimeForm& form = reading.time_form;
  const std::string dates =
      form.has_dates() ? " (dates, as in " + format_time(k_example - form.offset, form) + ")" : "";
  return "Table of " + counted(reading.groups, reading.kind == Kind::paths ? "path" : "snapshot") +
         " and " + counted(reading.values, "value") + "\n" + entry("id", reading.id) +
         entry("time", reading.time + dates) + entry("coordinates", listed(reading.coordinates)) +
         entry("covariates", listed(reading.covariates)) + entry("events", listed(reading.events)) +
         note_lines(reading.notes);
}

std::string report(const ModelInfo& info) { return report(info.reading) + model_lines(info); }

std::string report(const Evaluation& evaluation, const TimeForm& form) {
  std::string text;
  if (evaluation.paths) text = path_report(*evaluation.paths, form);
  if (!evaluation.snapshots.empty()) text = snapshot_report(evaluation, form);
  return text + note_lines(evaluation.notes);
}

std::string report(const Summary& summary, const ModelInfo& info) {
  std::string text = "Stopped after " + std::to_string(summary.steps) +
                     " iterations: " + summary.stopped + ". The model is that of iteration " +
                     std::to_string(summary.best_step) + ".\n";
  if (summary.recoveries > 0) {
    text += "Times that training diverged and went back to go on more slowly: " +
            std::to_string(summary.recoveries) + ".\n";
  }
  const bool scored = summary.held_out.paths || !summary.held_out.snapshots.empty();
  return text + model_lines(info) + (scored ? "\nOn held-out data\n" : "") +
         report(summary.held_out, summary.reading.time_form);
}

void tell(const std::string& lines) { std::fputs(printable(lines, '\n').c_str(), stderr); }

void tell_notes(const std::vector<std::string>& notes) { tell(note_lines(notes)); }

}  // namespace driftline::cli
