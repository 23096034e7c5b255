#include <csignal>
#include <system_error>
#include <utility>

#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "spelling.hpp"

namespace driftline::cli {
namespace {

volatile std::sig_atomic_t interruption = 0;

// The first signal ends training after the iteration under way, and a second ends the program.
void catch_interruptions() {
  std::signal(SIGPIPE, SIG_IGN);  // a reader of the log may leave early
  struct sigaction action{};
  action.sa_handler = [](int signal) { interruption = signal; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a closed terminal must not end the fit.
    if (signal == SIGHUP && std::signal(signal, SIG_IGN) == SIG_IGN) continue;
    sigaction(signal, &action, nullptr);
  }
}

// The file beside the model from which a fit can go on.
class Checkpoints {
 public:
  Checkpoints(const Output& model, const Arguments& arguments)
      : interval_(arguments.checkpoint_seconds) {
    if (!model.is_stream()) file_.emplace(model.path() + ".checkpoint", arguments.inputs());
  }

  // A checkpoint of the same data and options leads to the same model, so it is used even when
  // not asked for: starting again would throw it away.
  void resume(Training& training, bool asked) const {
    if (!file_ || !std::filesystem::exists(file_->path())) {
      if (asked) tell("There is no checkpoint yet, so training starts from the beginning.\n");
      return;
    }
    try {
      training.resume(read_file(file_->path()));
      tell("Resuming at iteration " + std::to_string(training.progress().step) + " from " +
           file_->path() + ".\n");
    } catch (const Error& error) {
      if (asked) throw Error(error.code(), file_->path() + ": " + error.what());
      tell("This fit will replace " + file_->path() + ", which comes from another.\n");
    }
  }

  void save_if_due(Training& training) {
    if (since_saved_.seconds() >= interval_) save(training);
  }

  // A full disk must not end a fit that may yet be saved.
  void save(Training& training) {
    try {
      if (file_) file_->write(training.checkpoint());
    } catch (const std::system_error& error) {
      if (!std::exchange(warned_, true)) {
        tell(std::string("\nGoing on with no checkpoint: ") + error.what() + "\n");
      }
    }
    since_saved_ = {};
  }

  void discard() const {
    if (file_) std::filesystem::remove(file_->path());
  }

 private:
  std::optional<Output> file_;
  double interval_;
  Stopwatch since_saved_;
  bool warned_ = false;
};

// Returns false if a signal interrupted the training.
bool train(Training& training, Checkpoints& checkpoints) {
  ProgressBar bar(training.progress().step);
  while (training.step()) {
    if (interruption != 0) return false;
    bar.show(training.progress());
    checkpoints.save_if_due(training);
  }
  return true;
}

}  // namespace

int run_fit(const Arguments& arguments) {
  const Output output(arguments.out, arguments.inputs());
  if (output.path() == "-") {
    throw Error(ErrorCode::bad_option, "--out must name a file for the model");
  }
  Checkpoints checkpoints(output, arguments);
  const Options options = arguments.options();
  Training training(load_table(arguments.data, options.table), options);
  checkpoints.resume(training, arguments.resume);
  catch_interruptions();
  tell(report(training.reading()));

  const bool finished = train(training, checkpoints);
  if (!finished) checkpoints.save(training);
  // A half-trained model never takes the place of a file that is already there.
  const bool beside = !finished && !output.is_stream() && std::filesystem::exists(output.path());
  const Output saved = beside ? Output(output.path() + ".unfinished", arguments.inputs()) : output;
  const Model model = training.model();
  saved.write(model.save());
  if (finished) checkpoints.discard();
  if (beside) tell(output.path() + " stays as it was.\n");
  tell(finished ? "Saved " + saved.path() + ".\n"
                : "Interrupted. Saved the best model so far as " + saved.path() +
                      "; the same command with --resume goes on.\n");

  const Summary summary = training.summary();
  Output("-").write(arguments.json ? spelled_json(to_json(summary))
                                   : report(summary, model.info()));
  return finished ? 0 : 128 + interruption;
}

}  // namespace driftline::cli
