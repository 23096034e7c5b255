// Reruns the accuracy figures for snapshots, as means over seeds.
// Usage: snapshot_accuracy [CASE]... [seeds=3] [data=FOLDER] [OPTION=VALUE]...
// With no case it runs all, but those on real data only if given their folder.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <set>

#include "base/random.hpp"
#include "experiments/baselines/clouds.hpp"
#include "experiments/baselines/flow_matching.hpp"
#include "read_table.hpp"
#include "snapshot_cases.hpp"

namespace {

using namespace driftline;

std::string data_folder;

template <class Work>
auto timed(Figures& figures, Work work) {
  const auto began = std::chrono::steady_clock::now();
  const std::clock_t processor = std::clock();
  auto result = work();
  figures["seconds"] =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  figures["CPU seconds"] = static_cast<double>(std::clock() - processor) / CLOCKS_PER_SEC;
  return result;
}

// The drift of `linear` is (12 - 4 x1, 12 - x2), and its sigma 1.
void add_linear_errors(const Model& model, Figures& figures) {
  const Table drift = model.drift({{{"time", {0, 0, 0}}, {"x1", {0, 1, 0}}, {"x2", {0, 0, 1}}}});
  const std::vector<double>& g1 = drift.columns[0].cells;
  const std::vector<double>& g2 = drift.columns[1].cells;
  const std::vector<double> sigma = model.info().sigma;
  const auto worst = [](double a, double b) { return std::max(std::abs(a), std::abs(b)); };
  figures["slopes, relative error"] = worst((g1[1] - g1[0]) / 4 + 1, g2[2] - g2[0] + 1);
  figures["sigma, relative error"] = worst(sigma[0] - 1, sigma[1] - 1);
}

// With a `sigma` of 0, the noise is learned.
Figures simulated(const std::string& system, const char* times, double sigma, Method method,
                  Options options) {
  if (sigma > 0) options.sigma = {sigma};
  options.method = method;
  Figures figures;
  const Table train = simulate(system, {.seed = 2 * options.seed});
  const Model model = timed(figures, [&] { return fit(train, options); });
  const Table test = simulate(system, {.count = 800, .times = times, .seed = 2 * options.seed + 1});
  for (const SnapshotScore& score :
       model.evaluate(test, {.until = 0.0, .truth = system}).snapshots) {
    figures["W1 over the floor"] += score.w1 / score.floor / 3;
  }
  figures["growth found"] = model.info().growth != "none" ? 1 : 0;
  if (system == "linear") add_linear_errors(model, figures);
  return figures;
}

// dX = -X dt + dW from N(2, 4) in every coordinate.
Table relaxing(int dimension, const std::vector<double>& times, std::uint64_t seed) {
  Table table{{{"time"}}};
  for (const double time : times) {
    table.columns[0].cells.insert(table.columns[0].cells.end(), 1000, time);
  }
  base::Random random(seed);
  for (int k = 1; k <= dimension; ++k) {
    Column column{std::string("x").append(std::to_string(k))};
    for (const double time : table.columns[0].cells) {
      const double left = std::exp(-time);
      column.cells.push_back(2 * left + std::sqrt(0.5 + 3.5 * left * left) * random.normal());
    }
    table.columns.push_back(column);
  }
  return table;
}

Figures relaxation(int dimension, Options options) {
  const Table train = relaxing(dimension, {0, 0.5, 1, 2}, 2 * options.seed);
  const Table test = relaxing(dimension, {0, 0.25, 1.5, 5}, 2 * options.seed + 1);
  Figures figures;
  for (const bool given : {true, false}) {
    options.sigma.assign(given ? 1 : 0, 1.0);
    const Model model = timed(figures, [&] { return fit(train, options); });
    double& worst =
        figures[given ? "s.d., worst error, sigma given" : "s.d., worst error, sigma learned"];
    for (const SnapshotScore& score : model.evaluate(test, {.until = 0.0}).snapshots) {
      worst = std::max(worst, std::abs(score.spread - 1));
    }
  }
  return figures;
}

// The seconds are for one fit and its scoring.
Figures cells(const std::string& name, const Options& options) {
  const Table table = read_table(data_folder + "/" + name + ".csv");
  Figures figures;
  const Evaluation evaluation = timed(figures, [&] { return leave_one_time_out(table, options); });
  for (const SnapshotScore& score : evaluation.snapshots) {
    figures["W1"] += score.w1;
    figures["W1 unmoved"] += score.unmoved;
    figures["spread"] += score.spread;
    figures["spread, error"] += std::abs(score.spread - 1);
  }
  for (auto& [key, sum] : figures) sum /= static_cast<double>(evaluation.snapshots.size());
  return figures;
}

// Returns the rows at one time, or else all the others. The time is the first column.
Table rows_at(Table table, double time, bool at) {
  const std::vector<double> times = table.columns[0].cells;
  for (Column& column : table.columns) {
    std::size_t row = 0;
    std::erase_if(column.cells, [&](double) { return (times[row++] == time) != at; });
  }
  return table;
}

// Scores the baseline as `cells` scores the default, with the iterations of `reproduce genes`.
Figures cells_by_flow(const std::string& name, const Options& options) {
  const Table table = read_table(data_folder + "/" + name + ".csv");
  const std::set<double> distinct(table.columns[0].cells.begin(), table.columns[0].cells.end());
  const std::vector<double> times(distinct.begin(), distinct.end());
  Figures figures;
  timed(figures, [&] {
    for (std::size_t out = 1; out + 1 < times.size(); ++out) {
      const Table moved = experiments::flow_match(rows_at(table, times[out], false),
                                                  rows_at(table, times[out - 1], true), times[out],
                                                  options.seed, 3000);
      const SnapshotScore score = experiments::score_cloud(moved, rows_at(table, times[out], true));
      figures["W1"] += score.w1;
      figures["spread"] += score.spread;
    }
    return 0;
  });
  for (auto& [key, sum] : figures) sum /= static_cast<double>(times.size() - 2);
  return figures;
}

// Leaves day 2 of the stem cells out, as `driftline reproduce genes` does.
Figures genes_weak(Options options) {
  const Table table = read_table(data_folder + "/stem_cells.csv");
  const Table train = rows_at(table, 2, false);
  options.method = Method::weak_form;
  Figures figures;
  const Model model = timed(figures, [&] { return fit(train, options); });
  const std::vector<SnapshotScore> scores = model.evaluate(table, {.until = 0.0}).snapshots;
  figures["day 2, W1"] = scores[0].w1;
  figures["day 2, W1 unmoved"] = scores[0].unmoved;
  figures["day 4, W1 over the floor"] = scores[1].w1 / scores[1].floor;
  return figures;
}

struct Case {
  std::string name;
  std::function<Figures(const Options&)> run;
  bool real = false;
};

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const Method method : {Method::match, Method::weak_form}) {
    const auto add = [&](const std::string& system, const char* times, double sigma) {
      all.push_back(
          {system + (method == Method::match ? "" : "-weak"), [=](const Options& options) {
             return simulated(system, times, sigma, method, options);
           }});
      all.push_back({all.back().name + "-no-sigma", [=](const Options& options) {
                       return simulated(system, times, 0, method, options);
                     }});
    };
    add("linear", "0,0.1,0.5,5", 1);
    add("mixture", "0,0.2,0.45,1", 4);
    add("vanderpol", "0,0.1,0.3,0.5", 1);
  }
  all.push_back({"genes-weak", genes_weak, true});
  all.push_back({"growth", growing_types});
  all.push_back({"conditions", parting_arms});
  all.push_back({"skewed", skewed_values});
  all.push_back({"large", large_trial});
  all.push_back({"ou-10", std::bind_front(relaxation, 10)});
  all.push_back({"ou-50", std::bind_front(relaxation, 50)});
  for (const char* name : {"embryoid", "emt", "stem_cells"}) {
    all.push_back({name, std::bind_front(cells, name), true});
    all.push_back({name + std::string("-flow"), std::bind_front(cells_by_flow, name), true});
  }
  return all;
}

}  // namespace

int main(int count, char** words) try {
  Options options;
  int seeds = 3;
  std::vector<std::string> wanted;
  const std::vector<Case> all = cases();
  for (const std::string& word : std::vector<std::string>(words + 1, words + count)) {
    const std::size_t equals = word.find('=');
    const std::string key = word.substr(0, equals);
    if (equals == std::string::npos) {
      if (std::ranges::count(all, word, &Case::name) == 0) {
        throw std::runtime_error("no case " + word);
      }
      wanted.push_back(word);
    } else if (key == "seeds") {
      seeds = std::stoi(word.substr(equals + 1));
    } else if (key == "data") {
      data_folder = word.substr(equals + 1);
    } else {
      options.set(key, word.substr(equals + 1));
    }
  }
  for (const auto& [name, run, real] : all) {
    if (wanted.empty() ? real && data_folder.empty() : std::ranges::count(wanted, name) == 0) {
      continue;
    }
    std::map<std::string, std::vector<double>> results;
    for (int seed = 1; seed <= seeds; ++seed) {
      options.seed = seed;
      for (const auto& [key, value] : run(options)) results[key].push_back(value);
    }
    for (const auto& [key, values] : results) {
      double mean = 0;
      for (const double value : values) mean += value / seeds;
      std::printf("%-24s %-34s %8.3f  (%.3f to %.3f)\n", name.c_str(), key.c_str(), mean,
                  std::ranges::min(values), std::ranges::max(values));
    }
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
