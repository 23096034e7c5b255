// Tables 1 and 2 of Krach and Teichmann, "Learning Chaotic Systems and Long-Term Predictions with
// Neural Jump ODEs".
#include <array>

#include "experiments/experiment.hpp"

namespace driftline::experiments {
namespace {

constexpr int k_training_paths = 20000;
constexpr int k_test_paths = 4000;

struct Task {
  const char* name;
  const char* system;
  double observe;
  int paths = k_training_paths;
};

constexpr std::array<std::pair<const char*, double>, 6> k_variants{{{"N", 2.492},
                                                                    {"N-OF", 2.024},
                                                                    {"N-IS", 0.719},
                                                                    {"N-OF-IS", 0.641},
                                                                    {"N-IIS", 0.474},
                                                                    {"N-OF-IIS", 0.468}}};

// Squared error against the exact answer on the whole grid, given only the start of fresh paths.
double score(Run& run, const std::string& part, const Task& task, const Options& options) {
  if (!run.includes(part)) return k_no_figure;
  const std::string label = task.name + (", " + part);
  const Table train =
      simulate(task.system, {.count = task.paths, .observe = task.observe, .seed = options.seed});
  const Table test =
      simulate(task.system, {.count = k_test_paths, .observe = 0, .seed = options.seed + 1});
  const double error =
      run.fit(label, train, options)
          .evaluate(test, {.until = 0.0, .truth = task.system, .threads = options.threads})
          .paths->overall.mse;
  run.tell(label + ": MSE " + std::to_string(error) + "\n");
  return error;
}

Options published(const Run& run, Preset preset, const char* variant, int epochs,
                  int reduced_epochs) {
  Options options = run.options();
  options.preset = preset;
  options.set("variant", variant);
  if (!options.steps) options.epochs = run.full() ? epochs : reduced_epochs;
  if (!run.full()) options.latent = options.width = 64;
  return options;
}

std::vector<ResultTable> run_table1(Run& run) {
  const Task task{"Pendulum", "pendulum", 0.1};
  ResultTable table{"Double pendulum: MSE of forecasts from the start", {"ours", "paper"}};
  for (const auto& [variant, paper] : k_variants) {
    const Options options = published(run, Preset::paper_pendulum, variant, 200, 50);
    table.rows.push_back({variant, {score(run, variant, task, options), paper}});
  }
  const Options large = published(run, Preset::paper_pendulum, "N-OF-IIS", 300, 25);
  table.rows.push_back(
      {"N-OF-IIS large",
       {score(run, "Large", {task.name, task.system, 0.25, 5 * k_training_paths}, large), 0.181}});
  table.rows.push_back({"Default", {score(run, "Default", task, run.options()), k_no_figure}});
  if (!run.full()) {
    table.notes = {
        "The published rows cannot be compared with the paper's, only with each other: they have "
        "a latent size and width of 64, and 50 epochs (25 for large). `full` uses the paper's."};
  }
  return {table};
}

std::vector<ResultTable> run_table2(Run& run) {
  constexpr std::array<Task, 3> k_tasks{
      {{"BS-Base", "gbm", 0.1}, {"BS-HighFreq", "gbm", 0.4}, {"BS-TimeDep", "gbm-seasonal", 0.1}}};
  ResultTable table{"Geometric Brownian motion: MSE of forecasts from the start",
                    {},
                    {{"N"},
                     {"N, paper", {3.59e-3, 2.506, 3.52e-2}},
                     {"N-OF-IIS"},
                     {"N-OF-IIS, paper", {0.58e-3, 0.37e-3, 2.3e-3}},
                     {"Default"}}};
  for (const Task& task : k_tasks) {
    table.columns.emplace_back(task.name);
    for (ResultRow* row : {&table.rows[0], &table.rows[2], &table.rows[4]}) {
      const Options options = row->label == "Default"
                                  ? run.options()
                                  : published(run, Preset::paper_gbm, row->label.c_str(), 200, 40);
      row->figures.push_back(score(run, row->label, task, options));
    }
  }
  table.notes = {
      "The paper's figures are not strictly comparable. They are the least test error over all "
      "epochs, against exp(mu t). Ours are of the model that validation chose, against the exact "
      "mean of the process as sampled, which differs from exp(mu t) by an MSE of about 3e-3."};
  if (!run.full()) {
    table.notes.emplace_back(
        "The published rows have a latent size and width of 64, and 40 epochs. `full` uses the "
        "paper's.");
  }
  return {table};
}

}  // namespace

Experiment table1_experiment() {
  Experiment experiment{
      "table1", "Input skipping and output feedback on a double pendulum (Krach and Teichmann)",
      run_table1};
  for (const auto& [variant, paper] : k_variants) experiment.parts.emplace_back(variant);
  experiment.parts.insert(experiment.parts.end(), {"Large", "Default"});
  return experiment;
}

Experiment table2_experiment() {
  return {.name = "table2",
          .summary = "Long forecasts of geometric Brownian motion (Krach and Teichmann)",
          .run = run_table2,
          .parts = {"N", "N-OF-IIS", "Default"}};
}

}  // namespace driftline::experiments
