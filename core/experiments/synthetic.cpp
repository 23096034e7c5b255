#include <array>

#include "experiments/baselines/adversarial.hpp"
#include "experiments/baselines/clouds.hpp"
#include "experiments/experiment.hpp"

namespace driftline::experiments {
namespace {

struct Contender {
  const char* label;
  Method method;
  WeakForm form;
};
constexpr std::array<Contender, 3> k_contenders{
    {{"Weak form, one step", Method::weak_form, WeakForm::one_step},
     {"Weak form, many steps", Method::weak_form, WeakForm::many_steps},
     {"Default", Method::match, WeakForm::many_steps}}};

ResultTable compare(Run& run, const SystemInfo& system, const std::vector<double>& times) {
  ResultTable table{system.name + ": W1 of forecasts from time 0"};
  for (std::size_t t = 1; t < times.size(); ++t) {
    table.columns.push_back("t=" + format_time(times[t], {}));
  }
  table.columns.emplace_back("over the floor");
  const std::vector<double> zeros(table.columns.size());
  table.rows = {{"Floor: the true system", zeros}, {"Unmoved", zeros}};
  for (const Contender& contender : k_contenders) table.rows.push_back({contender.label, zeros});
  for (const Rival& rival : k_rivals) table.rows.push_back({rival.label, zeros});

  const int seeds = run.full() ? 3 : 1;
  for (int repeat = 0; repeat < seeds; ++repeat) {
    Options options = run.options();
    options.seed += repeat;
    options.sigma = system.sigma;
    options.effort = run.full() ? Effort::thorough : Effort::standard;
    const Table train = simulate(system.name, {.seed = 2 * options.seed});
    const Table test =
        simulate(system.name, {.count = 800, .times = times, .seed = 2 * options.seed + 1});
    std::vector<SnapshotScore> scores;
    const auto add = [&](ResultRow& row, double SnapshotScore::* w1) {
      for (std::size_t t = 0; t < scores.size(); ++t) {
        row.figures[t] += scores[t].*w1 / seeds;
        row.figures.back() +=
            scores[t].*w1 / scores[t].floor / static_cast<double>(seeds * scores.size());
      }
    };
    auto row = table.rows.begin() + 2;
    for (const Contender& contender : k_contenders) {
      options.method = contender.method;
      options.form = contender.form;
      const std::string label =
          system.name + ", seed " + std::to_string(options.seed) + ", " + contender.label;
      scores = run.fit(label, train, options)
                   .evaluate(test, {.until = 0.0,
                                    .truth = system.name,
                                    .seed = options.seed,
                                    .threads = options.threads})
                   .snapshots;
      add(*row++, &SnapshotScore::w1);
    }
    add(table.rows[0], &SnapshotScore::floor);
    add(table.rows[1], &SnapshotScore::unmoved);
    for (const Rival& rival : k_rivals) {
      const std::vector<Table> moved =
          generate(rival.generator, train, cloud_at(test, 0), {times.begin() + 1, times.end()},
                   options.seed, options.steps.value_or(k_rival_iterations));
      for (std::size_t t = 0; t < moved.size(); ++t) {
        scores[t].w1 = score_cloud(moved[t], cloud_at(test, times[t + 1])).w1;
      }
      add(*row++, &SnapshotScore::w1);
    }
  }
  return table;
}

std::vector<ResultTable> run_synthetic(Run& run) {
  std::vector<ResultTable> tables;
  for (const SystemInfo& system : systems()) {
    if (system.name == "linear") tables.push_back(compare(run, system, {0, 0.1, 0.5, 5}));
    if (system.name == "mixture") tables.push_back(compare(run, system, {0, 0.2, 0.45, 1}));
    if (system.name == "vanderpol") tables.push_back(compare(run, system, {0, 0.1, 0.3, 0.5}));
  }
  tables.back().notes = {
      "No figure here can be compared with the paper's: the systems' constants are ours, and the "
      "paper's supplement gives no errors for its own."};
  return tables;
}

}  // namespace

Experiment synthetic_experiment() {
  return {
      "synthetic",
      "Three simulated populations: both weak forms, their rivals and the default (Ma et al. 2021)",
      run_synthetic};
}

}  // namespace driftline::experiments
