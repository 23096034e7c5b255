#include "arguments.hpp"

#include <nlohmann/json.hpp>

#include "driftline/requests.hpp"
#include "input.hpp"

namespace driftline::cli {
namespace {

// The flags that were given, each with its values joined by commas.
std::map<std::string, std::string> given(const Flags& flags) {
  std::map<std::string, std::string> lists;
  for (const auto& [name, values] : flags) {
    for (std::size_t i = 0; i < values.size(); ++i) (lists[name] += i > 0 ? "," : "") += values[i];
  }
  return lists;
}

std::string as_json(const Flags& flags) {
  return nlohmann::json(given(flags))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Options Arguments::options(TableOptions remembered) const {
  Options options{.table = std::move(remembered)};
  if (!options_file.empty()) {
    parse_file(options_file, [&](std::string_view json) { options.set_json(json); });
  }
  for (const std::string& setting : settings) {
    const auto equals = setting.find('=');
    if (equals == std::string::npos) {
      throw Error(ErrorCode::bad_option,
                  "--set takes KEY=VALUE, but was given \"" + setting + "\"");
    }
    options.set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  for (const auto& [name, list] : given(flags)) options.set(name, list);
  return options;
}

ForecastOptions Arguments::request(const Options& options) const {
  ForecastOptions request{
      .until = until, .seed = options.seed, .threads = options.threads, .table = options.table};
  if (times) request.times = *times;
  set_json(request, as_json(request_flags));
  return request;
}

CrossValidateOptions Arguments::cross_validation() const {
  CrossValidateOptions request{.until = until, .rows = rows_file.has_value()};
  set_json(request, as_json(request_flags));
  return request;
}

}  // namespace driftline::cli
