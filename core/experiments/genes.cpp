#include <algorithm>
#include <array>

#include "experiments/baselines/adversarial.hpp"
#include "experiments/baselines/clouds.hpp"
#include "experiments/baselines/flow_matching.hpp"
#include "experiments/experiment.hpp"

namespace driftline::experiments {
namespace {

constexpr std::array<const char*, 4> k_genes{"Mt1", "Mt2", "Tdh", "Gsn"};

ResultTable forecast_day(Run& run, const Table& cells, double from, double day,
                         const std::array<std::array<double, 2>, 3>& published) {
  const Table train = times_where(cells, [&](double own) { return own != day; });
  const Table start = cloud_at(cells, from), observed = cloud_at(cells, day);
  ResultTable table{"Day " + format_time(day, {}) + ", left out of training, from day " +
                        format_time(from, {}) + ": W1",
                    {k_genes.begin(), k_genes.end()}};
  table.columns.insert(table.columns.end(), {"all genes", "spread"});
  const auto add = [&](const std::string& label, const Table& forecast) {
    const SnapshotScore score = score_cloud(forecast, observed);
    ResultRow row{label};
    for (const char* gene : k_genes) {
      const auto column = std::ranges::find(cells.columns, gene, &Column::name);
      row.figures.push_back(score.w1_by_coordinate[column - cells.columns.begin() - 1]);
    }
    row.figures.insert(row.figures.end(), {score.w1, score.spread});
    table.rows.push_back(row);
  };
  const auto add_fit = [&](const std::string& label, const Options& options) {
    const Model model = run.fit("Day " + format_time(day, {}) + ", " + label, train, options);
    add(label, model.forecast(start, {.times = std::vector{day}, .seed = options.seed}).table);
  };

  Options options = run.options();
  options.table.kind = Kind::snapshots;
  options.effort = run.full() ? Effort::thorough : Effort::standard;
  add("Unmoved", start);
  add("Flow matching", flow_match(train, start, day, options.seed, options.steps.value_or(3000)));
  for (const auto& [label, generator] : k_rivals) {
    add(label, generate(generator, train, start, {day}, options.seed,
                        options.steps.value_or(k_rival_iterations))
                   .front());
  }
  Options weak = options;
  weak.method = Method::weak_form;
  weak.width = 64;
  weak.depth = 3;
  add_fit("Weak form", weak);
  add_fit("Default", options);
  for (std::size_t i = 0;
       const char* label : {"NN, paper*", "LEGEND, paper*", "Weak form, paper*"}) {
    const auto [tdh, gsn] = published[i++];
    table.rows.push_back({label, {k_no_figure, k_no_figure, tdh, gsn, k_no_figure, k_no_figure}});
  }
  return table;
}

std::vector<ResultTable> run_genes(Run& run) {
  const TableOptions reading{.time = "day", .kind = Kind::snapshots};
  const Table cells = tidy(run.data(reading), reading);
  for (const char* gene : k_genes) {
    if (std::ranges::count(cells.columns, gene, &Column::name) == 0) {
      throw Error(ErrorCode::bad_table, std::string("the table has no column ") + gene);
    }
  }
  for (const double day : {0, 2, 4, 7}) {
    if (std::ranges::count(cells.columns.front().cells, day) == 0) {
      throw Error(ErrorCode::bad_table, "the table has no cells of day " + format_time(day, {}));
    }
  }
  std::vector tables{
      forecast_day(run, cells, 0, 2, {{{16.28, 34.94}, {5.75, 10.77}, {2.15, 3.31}}}),
      forecast_day(run, cells, 4, 7, {{{28.19, 15.74}, {22.49, 10.42}, {1.03, 2.07}}})};
  tables.back().notes = {
      "* Cannot be compared with ours: the paper's preprocessing and distance are not known."};
  return tables;
}

}  // namespace

Experiment genes_experiment() {
  return {"genes", "Gene expression in stem cells: forecast day 2 and day 7 (Ma et al. 2021)",
          run_genes, "stem_cells.csv",
          "a row for each cell, with its day (0, 2, 4 or 7) and the log expression of genes that "
          "include Mt1, Mt2, Tdh and Gsn"};
}

}  // namespace driftline::experiments
