#include "output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>

#include "driftline/error.hpp"
#include "input.hpp"

namespace driftline::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& action, int code = errno) {
  throw std::system_error(code, std::generic_category(), "cannot " + action);
}

class Descriptor {
 public:
  Descriptor(int number, const std::string& action) : number_(number) {
    if (number < 0) fail(action);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

void write_all(int descriptor, std::string_view bytes, const std::string& action) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(action);
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::atomic<const char*> unfinished = nullptr;

void remove_unfinished(int signal) {
  if (const char* path = unfinished) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// A new file beside the target, which is gone unless it is committed, even after Ctrl-C.
class Draft {
 public:
  Draft(const fs::path& target, std::string action)
      : action_(std::move(action)),
        target_(target),
        path_(target.parent_path() / ".driftline-XXXXXX"),
        file_(mkstemp(path_.data()), action_) {
    unfinished = path_.c_str();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction current{};
      sigaction(signal, nullptr, &current);
      if (current.sa_handler == SIG_DFL) std::signal(signal, remove_unfinished);
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (unfinished.exchange(nullptr) != nullptr) unlink(path_.c_str());
  }

  void write(std::string_view bytes) const { write_all(file_.number(), bytes, action_); }

  void commit() const {
    const mode_t mask = umask(0);
    umask(mask);
    struct stat old{};
    fchmod(file_.number(), stat(target_.c_str(), &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask);
    if (fsync(file_.number()) != 0 || rename(path_.c_str(), target_.c_str()) != 0) fail(action_);
    unfinished = nullptr;
  }

 private:
  std::string action_;
  fs::path target_;
  std::string path_;
  Descriptor file_;
};

// Gives the number in a path such as /dev/fd/3 or /proc/self/fd/3.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code failure;
  const std::string name = path.filename();
  int number = 0;
  const bool named =
      fs::equivalent(path.parent_path(), "/dev/fd", failure) &&
      std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc{};
  return named ? std::optional(number) : std::nullopt;
}

// Identifies a regular file. A pipe, a terminal or a file that is not there has no identity.
std::optional<std::pair<dev_t, ino_t>> identity(const std::string& path, int standard) {
  struct stat status{};
  if ((path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status)) != 0 ||
      !S_ISREG(status.st_mode)) {
    return {};
  }
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

Output::Output(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
  if (path_.empty()) throw Error(ErrorCode::bad_option, "the name of an output file is empty");
  const std::string action = "write " + path_;
  if (const auto existing = identity(path_, STDOUT_FILENO)) {
    for (const std::string& input : inputs) {
      if (identity(input, STDIN_FILENO) != existing) continue;
      throw Error(ErrorCode::bad_option, "the output would overwrite the input " +
                                             shown_path(input) + "; give it another name");
    }
  }
  if (path_ == "-") {
    descriptor_ = STDOUT_FILENO;
    return;
  }
  std::error_code failure;
  const fs::file_status status = fs::status(path_, failure);
  if (failure && status.type() != fs::file_type::not_found) fail(action, failure.value());
  if (fs::is_directory(status) || !fs::path(path_).has_filename()) fail(action, EISDIR);
  fs::path resolved = fs::absolute(path_);
  while (!descriptor_named(resolved) && fs::is_symlink(fs::symlink_status(resolved, failure))) {
    resolved = resolved.parent_path() / fs::read_symlink(resolved);
  }
  // Writing through the descriptor keeps the shell's choice to append.
  descriptor_ = descriptor_named(resolved);
  if (descriptor_ == STDOUT_FILENO) path_ = "-";
  if (descriptor_) {
    const int flags = fcntl(*descriptor_, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail(action, EBADF);
    return;
  }
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) fail(action);
  if (fs::exists(status) && !fs::is_regular_file(status)) return;
  target_ = resolved;
  const Draft trial(target_, action);
}

void Output::write_pieces(const std::function<void(const Sink&)>& produce) const {
  const std::string action = path_ == "-" ? "write standard output" : "write " + path_;
  if (is_stream()) {
    const Descriptor stream(descriptor_ ? dup(*descriptor_) : open(path_.c_str(), O_WRONLY),
                            action);
    produce([&](std::string_view bytes) { write_all(stream.number(), bytes, action); });
    return;
  }
  const Draft draft(target_, action);
  produce([&](std::string_view bytes) { draft.write(bytes); });
  draft.commit();
}

bool Output::collides_with(const Output& other) const {
  const auto file = identity(path_, STDOUT_FILENO);
  return (file && file == identity(other.path_, STDOUT_FILENO)) ||
         (descriptor_ && descriptor_ == other.descriptor_) ||
         (!is_stream() && !other.is_stream() &&
          fs::weakly_canonical(target_) == fs::weakly_canonical(other.target_));
}

void Output::write(std::string_view bytes) const {
  write_pieces([&](const Sink& sink) { sink(bytes); });
}

void Output::write(const Table& table) const {
  write_pieces([&](const Sink& sink) { write_csv(table, sink); });
}

}  // namespace driftline::cli
