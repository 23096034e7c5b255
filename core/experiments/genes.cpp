#include <algorithm>
#include <array>

#include "experiments/baselines/flow_matching.hpp"
#include "experiments/experiment.hpp"

namespace driftline::experiments {
namespace {

constexpr std::array<const char*, 4> k_genes{"Mt1", "Mt2", "Tdh", "Gsn"};

// The table's first column is the day.
template <class Keep>
Table days_where(const Table& cells, Keep keep) {
  Table kept = cells;
  for (Column& column : kept.columns) {
    column.cells.clear();
    const std::vector<double>& all = cells.columns[&column - kept.columns.data()].cells;
    for (std::size_t row = 0; row < all.size(); ++row) {
      if (keep(cells.columns.front().cells[row])) column.cells.push_back(all[row]);
    }
  }
  return kept;
}

ResultTable forecast_day(Run& run, const Table& cells, double from, double day,
                         const std::array<double, 2>& published) {
  const auto on = [&](double wanted) {
    return days_where(cells, [&](double d) { return d == wanted; });
  };
  const Table train = days_where(cells, [&](double d) { return d != day; });
  const Table start = on(from), observed = on(day);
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
  Options weak = options;
  weak.method = Method::weak_form;
  weak.width = 64;
  weak.depth = 3;
  add_fit("Weak form", weak);
  add_fit("Default", options);
  table.rows.push_back(
      {"Paper*", {k_no_figure, k_no_figure, published[0], published[1], k_no_figure, k_no_figure}});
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
  std::vector tables{forecast_day(run, cells, 0, 2, {2.15, 3.31}),
                     forecast_day(run, cells, 4, 7, {1.03, 2.07})};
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
