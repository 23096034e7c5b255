#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace driftline {

enum class ErrorCode {
  bad_table,   // The table is malformed, ambiguous or unfit for the request.
  bad_option,  // An option or argument is unknown or out of range.
  bad_model,   // The model file is truncated, corrupted or from a later release.
  limit,       // The job is past a stated limit.
  diverged,    // Training or simulation gave no finite result.
  stopped,     // The caller ended the job.
};

// Returns the code as it is spelt above.
[[nodiscard]] const char* code_name(ErrorCode code);

// Everything that Driftline refuses is thrown as this, with a message that names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const { return code_; }

  // Returns the names of the options that the message mentions, such as "date_order".
  [[nodiscard]] std::vector<std::string> options() const;

 private:
  ErrorCode code_;
};

// Errors and notes write an option in backticks, as `steps` or `date_order=day-first`. This
// replaces each by what `spell` makes of it. The value is empty where there is none, and in double
// quotes where it is text from a table.
using OptionSpeller = std::function<std::string(std::string_view name, std::string_view value)>;
std::string spell_options(std::string_view message, const OptionSpeller& spell);

}  // namespace driftline
