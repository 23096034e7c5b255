// This file declares what each command takes. It is the only one that sees CLI11.

#include <CLI/CLI.hpp>
#include <csignal>

#include "commands.hpp"
#include "report.hpp"
#include "spelling.hpp"

namespace driftline::cli {
namespace {

constexpr int k_refused = 1;
constexpr int k_bad_usage = 2;

// Declares the arguments of one command.
class Takes {
 public:
  Takes(CLI::App& command, Arguments& arguments) : command_(command), arguments_(arguments) {}

  void for_inspect() {
    data();
    json();
    command_.add_flag("--rows", arguments_.rows, "Write the rows as a model sees them")
        ->excludes("--json");
    out();
    training_options();
  }

  void for_fit() {
    data();
    value("--out", "MODEL", arguments_.out, "The model file to write")->required();
    command_.add_flag("--resume", arguments_.resume,
                      "Go on from the checkpoint of an unfinished fit");
    value("--checkpoint-every", "SECONDS", arguments_.checkpoint_seconds,
          "Between checkpoints (10)")
        ->check(CLI::NonNegativeNumber.description(""));
    json();
    training_options();
  }

  void for_leave_one_time_out() {
    data();
    json();
    out();
    training_options();
  }

  void for_cross_validate() {
    data();
    request("folds", "K", "Groups of subjects, or cut-off times in series (5)");
    until("Subjects: hide what comes after this time. Series: the first cut-off");
    rows_file();
    json();
    out();
    training_options();
  }

  void for_forecast() {
    model_and_data();
    future_times();
    band();
  }

  void for_sample() {
    model_and_data();
    future_times();
    request("draws", "N", "Paths: the futures of each (100)");
  }

  void for_fill() {
    command_.footer("With no --times, it writes the table's own rows with their gaps filled.");
    model_and_data();
    times();
    until();
    band();
  }

  void for_evaluate() {
    model_and_data();
    until();
    value("--truth", "SYSTEM", arguments_.system, "Score against this system's exact answer");
    rows_file();
    json();
  }

  void for_track() {
    model();
    request("ahead", "LEADS", "How far past each line: START:STOP:STEP or L1,L2,...")->required();
    band();
    reading_flags();
  }

  void for_fates() {
    model_and_data();
    value("--label", "COLUMN", arguments_.label, "Holds the labels, such as cell types")
        ->required();
    times()->required();
    until();
  }

  void for_drift() {
    model();
    data();
    command_.add_flag("--noise", arguments_.noise, "Give the noise instead");
    command_.add_flag("--growth", arguments_.growth, "Snapshots: give the rate of growth instead")
        ->excludes("--noise");
    out();
    decimal();
  }

  void for_simulate() {
    std::string list = "Systems:";
    for (const SystemInfo& info : systems()) list += "\n  " + info.name + ": " + info.description;
    command_.footer(list);
    system();
    // CLI11 reads 010 as eight.
    const auto unpadded = [](const std::string& text) {
      return text.substr(std::min(text.find_first_not_of('0'), text.size() - !text.empty()));
    };
    value("--count", "N", arguments_.count, "Paths, or points in each snapshot")
        ->transform(unpadded);
    value("--observe", "P", arguments_.observe, "The chance that a later time is seen");
    times();
    value("--start", "X,...", arguments_.start, "A fixed starting point")->delimiter(',');
    seed();
    out();
  }

  void for_truth() {
    system();
    data();
    times()->required();
    until();
    out();
    decimal();
  }

  void for_reproduce() {
    command_.footer("After an interruption, the same command in the same folder goes on.");
    value("NAME", "", arguments_.experiment, "Without one, they are listed");
    value("--data", "DIR", arguments_.data, "The folder of its real data");
    command_.add_flag("--full", arguments_.full, "Run the full size, not the reduced one");
    value("--only", "MODEL,...", arguments_.only, "Fit only these models of table1 or table2")
        ->delimiter(',');
    option("steps", "N", "Cut every fit to this many iterations, for a trial run");
    json();
    seed_and_threads();
  }

 private:
  template <class Value>
  CLI::Option* value(const std::string& name, const std::string& placeholder, Value& target,
                     const std::string& help) {
    return command_.add_option(name, target, help)->type_name(placeholder)->allow_extra_args(false);
  }

  // A flag whose text the library parses. A list may also be given by repeating the flag.
  CLI::Option* field(Flags& flags, const std::string& name, const std::string& placeholder,
                     const std::string& help) {
    return value("--" + name, placeholder, flags[name], help)
        ->expected(1)
        ->multi_option_policy(placeholder.ends_with("...") ? CLI::MultiOptionPolicy::TakeAll
                                                           : CLI::MultiOptionPolicy::Throw);
  }

  // A flag that stands for `--set name=...`.
  CLI::Option* option(const std::string& name, const std::string& placeholder,
                      const std::string& help) {
    return field(arguments_.flags, name, placeholder, help);
  }

  CLI::Option* request(const std::string& name, const std::string& placeholder,
                       const std::string& help) {
    return field(arguments_.request_flags, name, placeholder, help);
  }

  void system() {
    value("SYSTEM", "", arguments_.system, "`driftline simulate --help` lists them")->required();
  }
  void model() { value("MODEL", "", arguments_.model, "A file that fit wrote")->required(); }
  void data() {
    value("DATA", "", arguments_.data, "A table, or - for standard input")->required();
  }
  void json() { command_.add_flag("--json", arguments_.json, "Report in JSON"); }
  void out() { value("--out", "FILE", arguments_.out, "Write here, not to standard output"); }
  void seed() { option("seed", "S", "One seed gives one result (0)"); }
  CLI::Option* decimal() { return option("decimal", "MARK", "point or comma"); }

  // CLI11 would take empty text, as from an unset shell variable, for no option at all.
  template <class Value>
  CLI::Option* even_if_empty(const std::string& name, const std::string& placeholder,
                             std::optional<Value>& target, const std::string& help) {
    const auto keep = [&target](const std::string& text) { target = text; };
    return command_.add_option_function<std::string>(name, keep, help)->type_name(placeholder);
  }

  CLI::Option* times() {
    return even_if_empty("--times", "TIMES", arguments_.times,
                         "START:STOP:STEP, with STOP included, or T1,T2,...");
  }

  void until(const std::string& help = "Hide the measurements after this time") {
    even_if_empty("--until", "TIME", arguments_.until, help);
  }

  void future_times() {
    command_.footer("With no --times or --ahead, each path goes on at the table's usual spacing.");
    times();
    request("ahead", "LEADS", "Paths: times counted from each one's last measurement, as 1d:7d:1d");
    until();
  }

  void band() {
    request("level", "P", "Paths: the chance that the band holds a measurement (0.9)");
    request("quantiles", "Q,...", "Paths: further columns, such as x_q0.975");
  }

  void rows_file() {
    even_if_empty("--rows", "FILE", arguments_.rows_file,
                  "Paths: write each scored value with its forecast, band and lead");
  }

  void seed_and_threads() {
    seed();
    option("threads", "N", "0 uses every core (0)");
  }

  void reading_flags() {
    for (CLI::Option* flag :
         {option("id", "COLUMN", "The column that tracks subjects"),
          option("time", "COLUMN", "The time, or DATE,TIME for two columns"),
          option("columns", "NAME,...", "The measurements to forecast"),
          option("covariates", "NAME,...",
                 "Inputs that hold their value, or conditions; \"\" for none"),
          option("events", "NAME,...", "Inputs that act as impulses, such as doses"),
          option("variable", "COLUMN", "Long layout: names what was measured"),
          option("value", "COLUMN", "Long layout: holds the measurement"),
          option("missing", "CODE,...", "Cells that mean not observed, such as -200"),
          option("real", "NUMBER,...", "Far-out values that are measurements, not codes"),
          option("date-order", "ORDER", "day-first or month-first"), decimal(),
          option("header", "LINE", "The line that holds the columns' names"),
          option("time-format", "FORMAT", "As strptime takes it, such as %y%m%d"),
          option("encoding", "NAME", "If it is not UTF-8, such as windows-1252")}) {
      flag->group("READING THE TABLE");
    }
  }

  void training_options() {
    value("--set", "KEY=VALUE", arguments_.settings,
          "Any option, such as effort=quick or kind=snapshots");
    value("--options", "FILE", arguments_.options_file, "Options as a JSON object");
    seed_and_threads();
    reading_flags();
    option("growth", "COLUMN", "Snapshots: holds each member's known rate of growth")
        ->group("READING THE TABLE");
  }

  void model_and_data() {
    model();
    data();
    out();
    seed_and_threads();
    reading_flags();
    value("--set", "kind=paths", arguments_.settings, "The table is one series, whatever it seems")
        ->check(CLI::IsMember({"kind=paths"}).description(""))
        ->group("READING THE TABLE");
  }

  CLI::App& command_;
  Arguments& arguments_;
};

struct Command {
  const char* name;
  const char* description;
  void (Takes::*declare)();
  int (*run)(const Arguments&);
};

constexpr auto k_commands = std::to_array<Command>({
    {"inspect", "Show how a table is read, or what a model holds", &Takes::for_inspect,
     run_inspect},
    {"fit", "Train a model on paths or snapshots", &Takes::for_fit, run_fit},
    {"forecast", "Forecast each path with a band, or move a snapshot", &Takes::for_forecast,
     run_forecast},
    {"sample", "Draw whole futures of each path, or a path from each point of a snapshot",
     &Takes::for_sample, run_sample},
    {"fill", "Estimate the gaps in paths from earlier and later measurements", &Takes::for_fill,
     run_fill},
    {"track", "Forecast after each line of CSV on standard input", &Takes::for_track, run_track},
    {"evaluate", "Score a model's forecasts beside baselines", &Takes::for_evaluate, run_evaluate},
    {"cross-validate", "Score a table by models that never saw what they forecast",
     &Takes::for_cross_validate, run_cross_validate},
    {"leave-one-time-out", "Score each inner snapshot by a model trained on the others",
     &Takes::for_leave_one_time_out, run_leave_one_time_out},
    {"fates", "Give each member of a population its chance of each label", &Takes::for_fates,
     run_fates},
    {"drift", "Evaluate an SDE's drift or noise at each row of a table", &Takes::for_drift,
     run_drift},
    {"simulate", "Write a table from a simulated system", &Takes::for_simulate, run_simulate},
    {"truth", "Write a simulated system's exact forecast", &Takes::for_truth, run_truth},
    {"reproduce", "Run an experiment of the papers, or list them", &Takes::for_reproduce,
     run_reproduce},
});

int run(int count, char** words) {
  CLI::App app("Learns how a system moves from sparse measurements, and forecasts it.",
               "driftline");
  app.set_version_flag("--version", "driftline " + std::string(version()));
  app.footer(
      "DATA is a CSV file, or - for standard input. `driftline COMMAND --help` lists a command's "
      "options.");
  app.require_subcommand(0, 1);
  Arguments arguments;
  const Command* chosen = nullptr;
  for (const Command& command : k_commands) {
    // Declaring the arguments of every command would double the time to start.
    CLI::App* parser = app.add_subcommand(command.name, command.description);
    parser->preparse_callback([&, parser](std::size_t) {
      chosen = &command;
      (Takes(*parser, arguments).*command.declare)();
      std::set<std::string> flags;
      for (const CLI::Option* flag : parser->get_options()) flags.insert(flag->get_single_name());
      set_known_flags(std::move(flags));
    });
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : k_bad_usage;
  }
  if (chosen != nullptr) return chosen->run(arguments);
  tell(app.help());
  return k_bad_usage;
}

}  // namespace
}  // namespace driftline::cli

int main(int count, char** words) {
  using namespace driftline::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past a quota fails, and is cleaned up
  try {
    return run(count, words);
  } catch (const std::bad_alloc&) {
    std::fputs("driftline: out of memory\n", stderr);
  } catch (const std::exception& error) {
    tell(std::string("driftline: ") + spelled(error.what()) + "\n");
  }
  return k_refused;
}
