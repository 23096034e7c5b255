#include "arguments.hpp"

#include "input.hpp"

namespace driftline::cli {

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
  for (const auto& [name, values] : flags) {
    if (values.empty()) continue;
    std::string list = values[0];
    for (std::size_t i = 1; i < values.size(); ++i) (list += ',') += values[i];
    options.set(name, list);
  }
  return options;
}

}  // namespace driftline::cli
