#include "options/options.hpp"

#include <fast_float/fast_float.h>

#include <cctype>

#include <type_traits>

#include "base/errors.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "driftline/requests.hpp"
#include "options/fields.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::options {
namespace {

using nlohmann::json;

// An equation that is fitted to paths shares this option with snapshots.
constexpr std::string_view k_equation_option = "degree";

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
constexpr bool k_is_list = List<T>;
template <class T>
constexpr bool k_is_list<std::optional<T>> = List<T>;

// `Time` and `Times` hold numbers, or text that only a table's form of time can make sense of.
template <class T>
concept NumbersOrText = std::is_same_v<T, Time> || std::is_same_v<T, Times>;

// This carries the rule that a value broke up to the caller that knows the field's name.
struct Broken {
  std::string rule;
};

std::string show(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

// A message shows users' text in quotes, and any other value as JSON does.
std::string shown(const json& value) {
  return value.is_string() ? base::in_quotes(value.get<std::string>()) : show(value);
}

// Folding makes learning_rate, learning-rate and learningRate one name.
std::string folded(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (c != '_' && c != '-') letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

std::string number_rule(const Rule& rule, bool whole) {
  if (rule.least == -rule.most) return "a number";
  const auto brief = [](double x) { return x == static_cast<int>(x) ? show(int(x)) : show(x); };
  std::string text = whole ? "a whole number" : "a number";
  text += (rule.above_least ? " above " : " from ") + brief(rule.least);
  return text + (rule.most < Rule{}.most ? " up to " + brief(rule.most) : "");
}

std::string names_rule(const Rule& rule) {
  std::string text;
  for (const std::string_view name : rule.names) (text += text.empty() ? "one of " : ", ") += name;
  return text;
}

json split_at_commas(const std::string& text) {
  json items = json::array();
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t comma = std::min(text.find(',', from), text.size());
    items.push_back(text.substr(from, comma - from));
    from = comma + 1;
  }
  return items;
}

// Text and JSON's own types are both accepted, so the command line and JavaScript share this.
template <class T>
T parse(const json& value, const Rule& rule) {
  if constexpr (Optional<T>) {
    return parse<typename T::value_type>(value, rule);
  } else if constexpr (NumbersOrText<T>) {
    if (value.is_string()) return value.get<std::string>();
    return parse<std::variant_alternative_t<0, T>>(value, rule);
  } else if constexpr (List<T>) {
    if (value.is_object()) throw Broken{"a list"};
    T items;
    for (const json& item : value.is_string() ? split_at_commas(value) : value) {
      items.push_back(parse<typename T::value_type>(item, rule));
    }
    return items;
  } else {
    if (value.is_structured()) throw Broken{"a single value"};
    std::string text = value.is_string() ? value.get<std::string>() : show(value);
    if constexpr (std::is_same_v<T, std::string>) {
      return text;
    } else if constexpr (std::is_same_v<T, bool>) {
      if (text != "true" && text != "false") throw Broken{"true or false"};
      return text == "true";
    } else if constexpr (std::is_enum_v<T>) {
      for (std::size_t i = 0; i < rule.names.size(); ++i) {
        if (folded(rule.names[i]) == folded(text)) return static_cast<T>(i);
      }
      throw Broken{names_rule(rule)};
    } else {
      T number{};
      const char* end = text.data() + text.size();
      const auto [stop, failure] = fast_float::from_chars(text.data(), end, number);
      const auto x = static_cast<double>(number);
      const bool allowed = (rule.above_least ? x > rule.least : x >= rule.least) && x <= rule.most;
      if (failure != std::errc{} || stop != end || !allowed) {
        throw Broken{number_rule(rule, std::is_integral_v<T>)};
      }
      return number;
    }
  }
}

template <class T>
json to_value(const T& field, const Rule& rule) {
  if constexpr (Optional<T>) {
    return field ? to_value(*field, rule) : json();
  } else if constexpr (List<T>) {
    json items = json::array();
    for (const auto& item : field) items.push_back(to_value(item, rule));
    return items;
  } else if constexpr (std::is_enum_v<T>) {
    return rule.names.at(static_cast<std::size_t>(field));
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(field) ? json(field) : json(std::to_string(field));
  } else {
    return field;
  }
}

template <class T>
T parse_field(std::string_view name, const json& value, const Rule& rule) {
  try {
    return parse<T>(value, rule);
  } catch (const Broken& broken) {
    base::refuse_option("`" + std::string(name) + "` is " + shown(value) + ", but must be " +
                        broken.rule);
  }
}

// `growth` takes a mode or the name of a column, which has a field of its own.
bool names_growth_column(std::string_view name, const json& value) {
  if (folded(name) != "growth" || !value.is_string()) return false;
  return !base::has(growth_modes().names, folded(value.get<std::string>()));
}

template <class Target>
void set_field(Target& options, std::string_view wanted, const json& value) {
  if (names_growth_column(wanted, value)) wanted = "growth_column";
  bool found = false;
  std::string known;
  each_field(options, [&]<class T>(std::string_view name, T& field, const Rule& rule) {
    known += (known.empty() ? "`" : ", `") + std::string(name) + "`";
    if (folded(name) != folded(wanted)) return;
    found = true;
    const auto seconds = rule.is_duration && value.is_string()
                             ? table::parse_duration(value.get<std::string>())
                             : std::nullopt;
    if constexpr (std::is_same_v<Target, Options>) {
      options.durations_have_units |= seconds.has_value();
    }
    if (!value.is_null()) field = parse_field<T>(name, seconds ? json(*seconds) : value, rule);
  });
  if (!found) {
    base::refuse_option("there is no option " + base::in_quotes(wanted) + "; the options are " +
                        known);
  }
}

template <class Target>
void set_fields(Target& target, std::string_view object) {
  json fields;
  try {
    fields = base::parse_shallow(object);
  } catch (const json::exception& failure) {
    base::refuse_option(std::string("the options are not JSON: ") + failure.what());
  }
  if (!fields.is_object()) base::refuse_option("the options must be a JSON object");
  for (const auto& [name, value] : fields.items()) set_field(target, name, value);
}

template <class T>
json type_of(const Rule& rule) {
  if constexpr (Optional<T> || List<T>) {
    return type_of<typename T::value_type>(rule);
  } else if constexpr (std::is_enum_v<T>) {
    return rule.names;
  } else if constexpr (NumbersOrText<T>) {
    return std::is_same_v<T, Time> ? "time" : "times";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "boolean";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return rule.is_duration ? "duration" : "number";
  } else {
    return "text";
  }
}

template <class Target>
json declaration_of() {
  const Target target;
  json fields;
  each_field(target, [&]<class T>(const char* name, const T&, const Rule& rule) {
    fields[name] = {{"type", type_of<T>(rule)}, {"list", k_is_list<T>}};
  });
  return fields;
}

json model_fields(const Options& options) {
  json object = json::object();
  each_model_field(options, [&](const char* name, const auto& field, const Rule& rule) {
    if (json value = to_value(field, rule); !value.is_null()) object[name] = std::move(value);
  });
  return object;
}

}  // namespace

void validate(const Options& options) {
  each_field(options, []<class T>(const char* name, const T& field, const Rule& rule) {
    if (const json value = to_value(field, rule); !value.is_null()) {
      parse_field<T>(name, value, rule);
    }
  });
}

void refuse_unsuited(const Options& options, const table::Schema& schema) {
  if (options.durations_have_units && !schema.time_form.in_seconds()) {
    base::refuse_option(
        "the table's times are plain numbers, so `horizon`, `step` and `skip_time` take no unit");
  }
  const Kind kind = schema.kind;
  const json defaults = model_fields({});
  const auto refuse = [&](const char* name, const auto& field, const Rule& rule) {
    if (to_value(field, rule) == defaults.value(name, json())) return;
    if (options.model == ModelType::sde && name == k_equation_option) return;
    base::refuse_option(std::string("`") + name + "`" +
                        (kind == Kind::paths
                             ? " is for snapshots, but the table was read as paths"
                             : " is for paths, but the table was read as snapshots"));
  };
  if (kind == Kind::paths) {
    each_snapshot_field(options, refuse);
  } else {
    each_path_field(options, refuse);
  }
}

ModelType model_type(const Options& options) {
  const json defaults = model_fields({});
  const json given = model_fields(options);
  for (const auto& [name, value] : given.items()) {
    const bool of_any_model =
        base::is_one_of(name, {"model", "seed", "effort", "holdout", "horizon", "domain"});
    if (options.model == ModelType::sde && name == k_equation_option) continue;
    if (of_any_model || value == defaults.value(name, json())) continue;
    if (options.model == ModelType::automatic || options.model == ModelType::jump_ode) {
      return ModelType::jump_ode;
    }
    base::refuse_option("`" + name + "` is for `model=jump-ode`, and another model was asked for");
  }
  return options.model;
}

std::string options_to_json(const Options& options) { return model_fields(options).dump(); }

}  // namespace driftline::options

namespace driftline {

void Options::set(std::string_view name, std::string_view value) {
  options::set_field(*this, name, value);
}

void Options::set_json(std::string_view object) { options::set_fields(*this, object); }

void set_json(ForecastOptions& request, std::string_view object) {
  options::set_fields(request, object);
}

void set_json(EvaluateOptions& request, std::string_view object) {
  options::set_fields(request, object);
}

void set_json(FateOptions& request, std::string_view object) {
  options::set_fields(request, object);
}

void set_json(CrossValidateOptions& request, std::string_view object) {
  options::set_fields(request, object);
}

void set_json(SimulateOptions& request, std::string_view object) {
  options::set_fields(request, object);
}

std::string declared_options() {
  using options::declaration_of;
  return nlohmann::json{{"Options", declaration_of<Options>()},
                        {"ForecastOptions", declaration_of<ForecastOptions>()},
                        {"EvaluateOptions", declaration_of<EvaluateOptions>()},
                        {"FateOptions", declaration_of<FateOptions>()},
                        {"CrossValidateOptions", declaration_of<CrossValidateOptions>()},
                        {"SimulateOptions", declaration_of<SimulateOptions>()}}
      .dump();
}

}  // namespace driftline
