#include "table/names.hpp"

#include "base/text.hpp"

namespace driftline::table {
namespace {

bool is_calendar(std::string_view word) {
  return base::is_one_of(word, {"year", "quarter", "month", "week", "day", "hour", "minute",
                                "second", "step", "frame", "timestep"});
}

bool is_duration(std::string_view word) {
  return base::is_one_of(word, {"years", "months", "weeks", "days", "hours", "minutes", "seconds"});
}

bool qualifies_time(std::string_view word) {
  return is_calendar(word) || is_duration(word) ||
         base::is_one_of(word, {"s",    "sec", "secs",  "ms",   "us",    "\u00b5s", "ns", "min",
                                "mins", "h",   "hr",    "hrs",  "d",     "wk",      "yr", "in",
                                "utc",  "gmt", "local", "time", "stamp", "point"});
}

bool is_dose(std::string_view word) {
  return base::is_one_of(word, {"amt", "dose", "doses", "dosage", "bolus"});
}

// "bio_rep" and "Replicate number" are labels as much as "replicate" is.
bool is_label(std::vector<std::string> words) {
  const bool qualified =
      std::erase_if(words, [](const std::string& word) {
        return base::is_one_of(word, {"number", "num", "no", "nr", "index", "idx", "bio",
                                      "biological", "tech", "technical"});
      }) > 0;
  // A "cell number" is as often a count of cells.
  return words.size() == 1 &&
         ((words[0] == "cell" && !qualified) ||
          base::is_one_of(words[0], {"sample", "batch", "replicate", "replica", "repl", "rep",
                                     "biorep", "repeat", "cluster", "well", "plate"}));
}

bool is_subject(std::string_view word) {
  return base::is_one_of(
      word, {"subject", "subj", "usubj", "patient", "participant", "individual", "person", "animal",
             "series", "trajectory", "path", "track", "run", "trial", "barcode"});
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  const auto in_word = [](char c) {
    return base::is_letter(c) || base::is_digit(c) || (c & 0x80) != 0;
  };
  for (const char c : name) {
    if (in_word(c)) {
      if (!in_word(previous) ||
          (base::is_upper(c) && base::is_letter(previous) && !base::is_upper(previous))) {
        words.emplace_back();
      }
      words.back() += base::to_lower(c);
    }
    previous = c;
  }
  return words;
}

std::string_view without_unit(std::string_view name) {
  return base::trimmed(name.substr(0, name.find_first_of("([")));
}

Hint hint_of(std::string_view name) {
  auto words = words_of(name);
  if (words.size() > 1 && words[0] == "elapsed" && words[1] == "time") words.erase(words.begin());
  if (words.empty()) return base::trimmed(name).empty() ? Hint::row_name : Hint::none;
  std::string whole;
  for (const auto& word : words) whole += word;

  // A capital T is as often a temperature.
  const bool timely =
      base::is_one_of(words[0], {"time", "times", "timestamp", "timepoint", "date", "datetime"}) ||
      (words[0] == "t" && name[0] == 't');
  if (timely && std::all_of(words.begin() + 1, words.end(), qualifies_time)) return Hint::time;
  if (is_calendar(whole)) return Hint::calendar;
  if (is_duration(whole)) return Hint::duration;

  const std::string_view stem =
      std::string_view(whole).substr(0, whole.size() - std::min<std::size_t>(2, whole.size()));
  if (words[0] == "unnamed" || name == "...1" ||
      base::is_one_of(whole, {"row", "rowname", "rownames", "rowid", "rownumber", "rownum"})) {
    return Hint::row_name;
  }
  if (words.back() == "id" || is_subject(whole) ||
      (whole.ends_with("id") &&
       (is_subject(stem) || base::is_one_of(stem, {"record", "cell", "sample", "user"})))) {
    return Hint::id;
  }
  if (is_label(words)) return Hint::label;
  if (is_dose(words[0]) || (is_dose(words.back()) && words.back() != "amt")) return Hint::dose;
  if (base::is_one_of(whole, {"variable", "var", "parameter", "measure", "metric", "feature",
                              "analyte", "gene", "key", "name"})) {
    return Hint::variable;
  }
  return base::is_one_of(whole, {"value", "values", "val", "result"}) ? Hint::value : Hint::none;
}

}  // namespace driftline::table
