#pragma once

#include <stdexcept>
#include <string>

namespace driftline {

enum class ErrorCode {
  bad_table,   // the table is malformed, ambiguous or unfit for the request
  bad_option,  // an option or argument is unknown or out of range
  bad_model,   // the model file is truncated, corrupted or from a later release
  limit,       // the job is past a stated limit
  diverged,    // training or simulation gave no finite result
};

// Everything that Driftline refuses is thrown as this, with a message that names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace driftline
