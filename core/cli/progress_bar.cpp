#include "progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "report.hpp"

namespace driftline::cli {
namespace {

constexpr double k_redraw_seconds = 0.1;
constexpr double k_log_seconds = 30;
constexpr int k_bar_cells = 16;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(int first_step)
    : on_terminal_(isatty(STDERR_FILENO) != 0), first_step_(first_step) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(const Progress& progress) {
  if (since_shown_.seconds() < (on_terminal_ ? k_redraw_seconds : k_log_seconds)) return;
  since_shown_ = {};
  const double pace = since_start_.seconds() / std::max(1, progress.step - first_step_);
  const double left = std::ceil(pace * (progress.steps - progress.step));
  std::string line = std::to_string(progress.step) + "/" + std::to_string(progress.steps) + ", " +
                     format_duration(left, {"%H:%M:%S"}) + " left, loss " + figure(progress.loss);
  if (progress.held_out_loss) line += ", held out " + figure(*progress.held_out_loss);
  if (!on_terminal_) {
    tell("Iteration " + line + "\n");
    return;
  }
  std::string bar(
      std::clamp(k_bar_cells * progress.step / std::max(1, progress.steps), 0, k_bar_cells), '#');
  bar.resize(k_bar_cells, '-');
  line = "[" + bar + "] " + line;
  std::fprintf(stderr, "\r%s\x1b[K", line.substr(0, terminal_width() - 1).c_str());
}

}  // namespace driftline::cli
