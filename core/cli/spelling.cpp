#include "spelling.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "driftline/error.hpp"
#include "driftline/requests.hpp"

namespace driftline::cli {
namespace {

std::set<std::string> known_flags;

// A shell would expand $ or ! between double quotes, so such text from a table gets single ones.
std::string shell_word(std::string_view value) {
  const bool quoted = value.size() > 1 && value.starts_with('"') && value.ends_with('"');
  const auto inner = quoted ? value.substr(1, value.size() - 2) : value;
  if (inner.find_first_of(quoted ? "$!\\\"" : " ") == std::string_view::npos) {
    return std::string(value);
  }
  std::string word = "'";
  for (const char c : inner) word += c == '\'' ? "'\\''" : std::string{c};
  return word + "'";
}

bool is_option(std::string_view name) {
  static const auto k_options = nlohmann::json::parse(declared_options()).at("Options");
  return k_options.contains(name);
}

void spell_notes(nlohmann::ordered_json& json, bool in_notes) {
  if (in_notes && json.is_string()) json = spelled(json.get<std::string>());
  if (!json.is_structured()) return;
  for (const auto& item : json.items()) {
    spell_notes(item.value(), in_notes || item.key() == "notes");
  }
}

}  // namespace

void set_known_flags(std::set<std::string> flags) { known_flags = std::move(flags); }

std::string spelled(std::string_view message) {
  return spell_options(message, [](std::string_view name, std::string_view value) {
    std::string flag(name);
    std::ranges::replace(flag, '_', '-');
    // A field of a request is never set with --set, even where this command lacks its flag.
    const bool has_flag = known_flags.contains(flag) || !is_option(name);
    const std::string text = has_flag ? "--" + flag : "--set " + std::string(name);
    return value.empty() ? text : text + (has_flag ? " " : "=") + shell_word(value);
  });
}

std::string spelled_json(std::string_view report) {
  auto json = nlohmann::ordered_json::parse(report);
  spell_notes(json, false);
  return json.dump() + "\n";
}

}  // namespace driftline::cli
