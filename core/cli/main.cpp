// What each command takes. This is the only file that sees CLI11.

#include <CLI/CLI.hpp>
#include <csignal>

#include "commands.hpp"
#include "report.hpp"

namespace driftline::cli {
namespace {

constexpr int k_refused = 1;
constexpr int k_bad_usage = 2;

class Program {
 public:
  Program() {
    app_.set_version_flag("--version", "driftline " + std::string(version()));
    app_.footer(
        "DATA is a CSV file, or - for standard input. `driftline COMMAND --help` lists a command's "
        "options.");
    app_.require_subcommand(0, 1);
    declare_training();
    declare_forecasting();
    declare_systems();
    declare_experiments();
  }

  int run(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : k_bad_usage;
    }
    if (chosen_ == nullptr) {
      tell(app_.help());
      return k_bad_usage;
    }
    return chosen_(arguments_);
  }

 private:
  using Run = int (*)(const Arguments&);

  void declare_training() {
    command("inspect", "Show how a table is read, or what a model holds", run_inspect);
    takes_data();
    takes_json();
    last_->add_flag("--rows", arguments_.rows, "Write the rows as a model sees them")
        ->excludes("--json");
    takes_out();
    takes_training_options();

    command("fit", "Train a model on paths or snapshots", run_fit);
    takes_data();
    last_->add_option("--out", arguments_.out, "The model file to write")
        ->type_name("MODEL")
        ->required();
    last_->add_flag("--resume", arguments_.resume,
                    "Go on from the checkpoint of an unfinished fit");
    last_
        ->add_option("--checkpoint-every", arguments_.checkpoint_seconds,
                     "Between checkpoints (10)")
        ->type_name("SECONDS")
        ->check(CLI::NonNegativeNumber.description(""));
    takes_json();
    takes_training_options();

    command("leave-one-time-out", "Score each inner snapshot by a model trained on the others",
            run_leave_one_time_out);
    takes_data();
    takes_json();
    takes_out();
    takes_training_options();
  }

  void declare_forecasting() {
    command("forecast", "Forecast each path with a 90% band, or move a snapshot", run_forecast);
    takes_model_and_data();
    takes_times()->required();
    takes_until();

    command("evaluate", "Score a model's forecasts beside baselines", run_evaluate);
    takes_model_and_data();
    takes_until();
    last_->add_option("--truth", arguments_.system, "Score against this system's exact answer")
        ->type_name("SYSTEM");
    takes_json();

    command("track", "Forecast after each line of CSV on standard input", run_track);
    takes_model();
    last_
        ->add_option("--ahead", arguments_.times,
                     "How far past each line: START:STOP:STEP or L1,L2,...")
        ->type_name("LEADS")
        ->required();
    takes_reading_flags();

    command("sample", "Draw a path from each point of a snapshot", run_sample);
    takes_model_and_data();
    takes_times()->required();
    takes_until();

    command("drift", "Evaluate a snapshot model's drift at each row of a table", run_drift);
    takes_model();
    takes_data();
    takes_out();
  }

  void declare_systems() {
    std::string list = "Systems:";
    for (const SystemInfo& system : systems())
      list += "\n  " + system.name + ": " + system.description;

    command("simulate", "Write a table from a simulated system", run_simulate);
    last_->footer(list);
    takes_system();
    last_->add_option("--count", arguments_.count, "Paths, or points in each snapshot")
        ->type_name("N");
    last_->add_option("--observe", arguments_.observe, "The chance that a later time is seen")
        ->type_name("P");
    takes_times();
    last_->add_option("--start", arguments_.start, "A fixed starting point")
        ->type_name("X,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    takes_option("seed", "S", "One seed gives one result (0)");
    takes_out();

    command("truth", "Write a simulated system's exact forecast", run_truth);
    takes_system();
    takes_data();
    takes_times()->required();
    takes_until();
    takes_out();
  }

  void declare_experiments() {
    command("reproduce", "Run an experiment of the papers, or list them", run_reproduce);
    last_->footer("After an interruption, the same command in the same folder goes on.");
    last_->add_option("NAME", arguments_.experiment, "Without one, they are listed")->type_name("");
    last_->add_option("--data", arguments_.data, "The folder of its real data")->type_name("DIR");
    last_->add_flag("--full", arguments_.full, "Run the full size, not the reduced one");
    takes_option("steps", "N", "Cut every fit to this many steps, for a trial run");
    takes_json();
    takes_seed_and_threads();
  }

  // Starts a command. The functions below add to the one started last.
  void command(const std::string& name, const std::string& description, Run run) {
    last_ = app_.add_subcommand(name, description);
    last_->callback([this, run] { chosen_ = run; });
  }

  void takes_system() {
    last_->add_option("SYSTEM", arguments_.system, "`driftline simulate --help` lists them")
        ->type_name("")
        ->required();
  }
  void takes_model() {
    last_->add_option("MODEL", arguments_.model, "A file that fit wrote")
        ->type_name("")
        ->required();
  }
  void takes_data() {
    last_->add_option("DATA", arguments_.data, "A table, or - for standard input")
        ->type_name("")
        ->required();
  }
  void takes_json() { last_->add_flag("--json", arguments_.json, "Report in JSON"); }
  void takes_out() {
    last_->add_option("--out", arguments_.out, "Write here, not to standard output")
        ->type_name("FILE");
  }
  void takes_until() {
    last_->add_option("--until", arguments_.until, "Hide the measurements after this time")
        ->type_name("TIME");
  }
  CLI::Option* takes_times() {
    return last_
        ->add_option("--times", arguments_.times,
                     "START:STOP:STEP, with STOP included, or T1,T2,...")
        ->type_name("TIMES");
  }

  // A flag that stands for `--set name=...`. A list may also be given by repeating the flag.
  CLI::Option* takes_option(const std::string& name, const std::string& value,
                            const std::string& help) {
    return last_->add_option("--" + name, arguments_.flags[name], help)
        ->type_name(value)
        ->allow_extra_args(false)
        ->expected(1)
        ->multi_option_policy(value.ends_with("...") ? CLI::MultiOptionPolicy::TakeAll
                                                     : CLI::MultiOptionPolicy::Throw);
  }

  void takes_reading_flags() {
    const auto flag = [&](const char* name, const char* value, const char* help) {
      takes_option(name, value, help)->group("READING THE TABLE");
    };
    flag("id", "COLUMN", "The column that tracks subjects");
    flag("time", "COLUMN", "The time, or DATE,TIME for two columns");
    flag("columns", "NAME,...", "The measurements to forecast");
    flag("covariates", "NAME,...", "Inputs that hold their value; \"\" for none");
    flag("events", "NAME,...", "Inputs that act as impulses, such as doses");
    flag("variable", "COLUMN", "Long layout: names what was measured");
    flag("value", "COLUMN", "Long layout: holds the measurement");
    flag("missing", "CODE,...", "Cells that mean not observed, such as -200");
    flag("real", "NUMBER,...", "Far-out values that are measurements, not codes");
    flag("date-order", "ORDER", "day-first or month-first");
    flag("decimal", "MARK", "point or comma");
  }

  void takes_seed_and_threads() {
    takes_option("seed", "S", "One seed gives one result (0)");
    takes_option("threads", "N", "0 uses every core (0)");
  }

  void takes_training_options() {
    last_
        ->add_option("--set", arguments_.settings,
                     "Any option, such as effort=quick or kind=snapshots")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    last_->add_option("--options", arguments_.options_file, "Options as a JSON object")
        ->type_name("FILE");
    takes_seed_and_threads();
    takes_reading_flags();
  }

  void takes_model_and_data() {
    takes_model();
    takes_data();
    takes_out();
    takes_seed_and_threads();
    takes_reading_flags();
  }

  CLI::App app_{"Learns how a system moves from sparse measurements, and forecasts it.",
                "driftline"};
  CLI::App* last_ = nullptr;
  Arguments arguments_;
  Run chosen_ = nullptr;
};

}  // namespace
}  // namespace driftline::cli

int main(int count, char** words) {
  using namespace driftline::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past a quota fails, and is cleaned up
  try {
    return Program().run(count, words);
  } catch (const std::bad_alloc&) {
    std::fputs("driftline: out of memory\n", stderr);
  } catch (const std::exception& error) {
    tell(std::string("driftline: ") + error.what() + "\n");
  }
  return k_refused;
}
