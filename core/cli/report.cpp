#include "report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <sstream>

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

Row error_row(std::string label, const Errors& errors, bool seasonal) {
  if (errors.count == 0) return {std::move(label), "0"};
  Row row = {std::move(label),
             std::to_string(errors.count),
             figure(errors.mse),
             figure(errors.mae),
             std::isnan(errors.coverage) ? "-" : printed("%.1f%%", 100 * errors.coverage),
             figure(errors.interval_score),
             figure(errors.last_value_mse),
             figure(errors.population_mean_mse)};
  if (seasonal) row.push_back(figure(errors.seasonal_mse));
  return row;
}

std::string path_report(const PathScores& scores, const TimeForm& form) {
  const bool seasonal = scores.overall.seasonal;
  std::vector<Row> rows = {
      {"", "values", "MSE", "MAE", "in 90% band", "interval score", "last-value MSE", "mean MSE"},
      error_row("overall", scores.overall, seasonal)};
  if (seasonal) rows[0].emplace_back("seasonal MSE");
  if (scores.by_coordinate.size() > 1) {
    rows.push_back({"by coordinate"});
    for (const auto& [name, errors] : scores.by_coordinate) {
      rows.push_back(error_row("  " + name, errors, seasonal));
    }
  }
  rows.push_back({"by lead time"});
  for (const auto& [from, to, errors] : scores.by_lead) {
    rows.push_back(error_row(
        "  " + format_duration(from, form) + (from == to ? "" : " to " + format_duration(to, form)),
        errors, seasonal));
  }
  return aligned(rows) +
         "The interval score is the band's width plus a penalty for each miss; lower is better.\n" +
         (seasonal ? "The last three columns are baselines: the last observed value, the training "
                     "data's mean, and\nthe value a season earlier.\n"
                   : "The last two columns are baselines: the last observed value, and the "
                     "training data's mean.\n");
}

Row score_row(std::string label, const SnapshotScore& score) {
  return {std::move(label),
          std::to_string(score.count),
          figure(score.w1) + (score.estimated ? "~" : ""),
          figure(score.floor) + (score.floor_from_halves ? "*" : ""),
          figure(score.unmoved),
          figure(score.energy),
          figure(score.spread)};
}

std::string snapshot_report(const Evaluation& evaluation, const TimeForm& form) {
  std::vector<Row> rows = {{"time", "points", "W1", "floor", "unmoved", "energy", "spread"}};
  std::vector<Row> by_coordinate = {{"W1 by coordinate"}};
  for (const std::string& name : evaluation.coordinates) by_coordinate.push_back({"  " + name});
  for (const SnapshotScore& score : evaluation.snapshots) {
    const std::string time = format_time(score.time, form);
    rows.push_back(score_row(time, score));
    for (const SnapshotScore& part : score.by_condition) {
      rows.push_back(score_row("  " + part.condition, part));
    }
    by_coordinate[0].push_back(time);
    for (std::size_t c = 0; c < score.w1_by_coordinate.size(); ++c) {
      by_coordinate.at(c + 1).push_back(figure(score.w1_by_coordinate[c]));
    }
  }
  std::string text =
      aligned(rows) +
      "floor: the W1 of a perfect forecast. unmoved: W1 if the population stays where it was.\n"
      "spread: the forecast's over the observed one.\n";
  if (std::ranges::any_of(evaluation.snapshots, &SnapshotScore::floor_from_halves)) {
    text += "* Estimated by splitting the observed snapshot.\n";
  }
  if (std::ranges::any_of(evaluation.snapshots, &SnapshotScore::estimated)) {
    text += "~ An estimate: the samples are too large for an exact W1.\n";
  }
  return evaluation.coordinates.size() > 1 ? text + "\n" + aligned(by_coordinate) : text;
}

// One entry for each item, with the label on the first.
std::string entries(const std::string& label, const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += entry(text.empty() ? label : "", item);
  return text;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string model_words(const std::string& type) {
  if (type == "linear") return "a linear state-space model";
  if (type == "jump-ode") return "a neural jump ODE";
  return "a stochastic differential equation";
}

std::string chosen_words(const ModelInfo& info) {
  if (info.type != "blend") return model_words(info.type);
  std::string text = "a blend of ";
  for (std::size_t i = 0; i < info.blend.size(); ++i) {
    if (i > 0) text += i + 1 < info.blend.size() ? ", " : " and ";
    text += model_words(info.blend[i].model) + printed(" (%.0f%%)", 100 * info.blend[i].weight);
  }
  return text;
}

// The linear model is exact across any gap.
bool has_solver(const ModelInfo& info) { return info.type != "linear"; }

// Networks and models of snapshots keep the iteration that did best on held-out data.
bool keeps_best_iteration(const ModelInfo& info) {
  return info.reading.kind == Kind::snapshots ||
         std::ranges::count(info.blend, "jump-ode", &BlendShare::model) > 0;
}

std::string model_lines(const ModelInfo& info) {
  const TimeForm& form = info.reading.time_form;
  std::vector<std::string> sigma;
  std::ranges::transform(info.sigma, std::back_inserter(sigma), figure);
  return "Model of " + counted(info.parameters, "parameter") + "\n" +
         entry("type", chosen_words(info)) +
         entry("solver step", has_solver(info) ? format_duration(info.step, form) : "") +
         entry("horizon", format_duration(info.horizon, form)) +
         entries("drift", lines_of(info.formula)) +
         (info.noise_formula.empty() ? entry("sigma", listed(sigma))
                                     : entries("noise", lines_of(info.noise_formula))) +
         entry("growth", info.growth) + entries("found", info.found);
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
         entry(reading.kind == Kind::paths ? "covariates" : "conditions",
               listed(reading.covariates)) +
         entry("events", listed(reading.events)) + entry("labels", listed(reading.labels)) +
         entry("growth", reading.growth) + note_lines(reading.notes);
}

std::string report(const ModelInfo& info) { return report(info.reading) + model_lines(info); }

std::string report(const Evaluation& evaluation, const TimeForm& form) {
  std::string text;
  if (evaluation.paths) text = path_report(*evaluation.paths, form);
  if (!evaluation.snapshots.empty()) text = snapshot_report(evaluation, form);
  return text + note_lines(evaluation.notes);
}

std::string report(const Summary& summary, const ModelInfo& info) {
  std::string text =
      "Stopped after " + counted(summary.steps, "iteration") + ": " + summary.stopped + ".";
  if (keeps_best_iteration(info)) {
    text += " The weights are those of iteration " + std::to_string(summary.best_step) + ".";
  }
  text += "\n";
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
