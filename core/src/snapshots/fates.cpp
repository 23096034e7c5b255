#include "snapshots/fates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/errors.hpp"
#include "snapshots/data/conditions.hpp"
#include "snapshots/data/snapshot.hpp"
#include "table/dataset/results.hpp"
#include "transport/neighbour_vote.hpp"

namespace driftline::snapshots {
namespace {

// A member's future is drawn this many times, which leaves its chances a standard error of at most
// 0.03. Large tables get fewer draws, to bound the total.
constexpr std::size_t k_most_draws = 256;
constexpr std::size_t k_fewest_draws = 16;
constexpr std::size_t k_total_draws = 2'000'000;

constexpr std::size_t k_most_labelled = 1000;  // These points show what the labels look like.
constexpr std::size_t k_descendants = 16'000;  // These are simulated to trace descent.
constexpr std::size_t k_chunk = 32'768;        // These are simulated at a time, to bound memory.

using Rows = std::vector<std::size_t>;

// Works out the fates of one condition's members.
class ConditionFates {
 public:
  ConditionFates(const SnapshotModel& model, const training::Query& query, const Labels& labels,
                 double time, const Rows& visible, const Rows& own)
      : model_(model),
        query_(query),
        data_(query.data),
        labels_(labels),
        time_(time),
        example_(own.front()),
        own_(by_time(own)),
        all_(by_time(visible)),
        draws_(std::clamp(k_total_draws / visible.size(), k_fewest_draws, k_most_draws)),
        classifier_(label_classifier()) {}

  void write(transport::Sample& chances) const {
    for (const auto& [seen, rows] : own_) {
      const transport::Sample found =
          not_after(data_, seen, time_) ? forward(rows, seen) : backward(rows, seen);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        std::ranges::copy(found.point(i), &chances.values[rows[i] * chances.dimension]);
      }
    }
  }

 private:
  using Snapshots = std::map<double, Rows>;

  [[nodiscard]] Snapshots by_time(const Rows& rows) const {
    Snapshots snapshots;
    for (const std::size_t row : rows) snapshots[data_.times[row]].push_back(row);
    // Sorting by value makes the result independent of the order of the table's rows.
    for (auto& [seen, members] : snapshots) {
      std::ranges::stable_sort(members, [&](std::size_t a, std::size_t b) {
        return std::ranges::lexicographical_compare(data_.row(a), data_.row(b));
      });
    }
    return snapshots;
  }

  [[nodiscard]] transport::Sample points(std::span<const std::size_t> rows,
                                         std::size_t copies = 1) const {
    transport::Sample sample{data_.schema.width(), {}};
    for (const std::size_t row : rows) {
      for (std::size_t copy = 0; copy < copies; ++copy) sample.add(data_.row(row));
    }
    return sample;
  }

  [[nodiscard]] transport::Sample scaled(const transport::Sample& sample) const {
    const Normalisation& normalisation = model_.normalisation;
    std::vector<float> point(sample.dimension);
    transport::Sample out{static_cast<std::size_t>(normalisation.dimension()), {}};
    for (std::size_t i = 0; i < sample.size(); ++i) {
      normalisation.scale(sample.point(i), point.data(), point.data() + out.dimension);
      out.values.insert(out.values.end(), point.data(), point.data() + out.dimension);
    }
    return out;
  }

  // Leaves the points where they are if `to` is not after `from`.
  [[nodiscard]] SnapshotModel::Members follow(const transport::Sample& start, double from,
                                              double to, std::size_t stream) const {
    if (not_after(data_, to, from)) to = from;
    const std::uint64_t seed = base::Random(query_.seed, stream).bits();
    return std::move(
        model_.follow(start, from, {&to, 1}, SnapshotModel::Route::marginals, seed, query_.executor)
            .front());
  }

  [[nodiscard]] transport::Sample one_hot(const Rows& rows) const {
    transport::Sample chances{static_cast<std::size_t>(labels_.count),
                              std::vector<double>(rows.size() * labels_.count)};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      chances.values[i * labels_.count + labels_.of_row[rows[i]]] = 1;
    }
    return chances;
  }

  // Keeps an evenly spaced choice of at most `most` rows.
  static Rows thinned(const Rows& rows, std::size_t most) {
    Rows kept(std::min(rows.size(), most));
    for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = rows[i * rows.size() / kept.size()];
    return kept;
  }

  // Uses the labelled snapshot nearest to the time, of this condition if it has one.
  [[nodiscard]] transport::NeighbourVote label_classifier() const {
    Rows labelled;
    for (const Snapshots* snapshots : {&own_, &all_}) {
      for (auto [seen, rows] : *snapshots) {
        std::erase_if(rows, [&](std::size_t row) { return labels_.of_row[row] < 0; });
        if (rows.empty()) continue;
        if (labelled.empty() ||
            std::abs(seen - time_) <= std::abs(data_.times[labelled[0]] - time_)) {
          labelled = rows;
        }
      }
      if (!labelled.empty()) break;
    }
    if (labelled.empty()) base::refuse_table("no row has a `label`, so there are no fates to give");
    labelled = thinned(labelled, k_most_labelled);
    const SnapshotModel::Members moved =
        follow(points(labelled), data_.times[labelled[0]], time_, 0);
    return {scaled(moved.points), one_hot(labelled), std::vector<double>(labelled.size())};
  }

  // Averages the labels of each member's simulated futures, by their weights.
  [[nodiscard]] transport::Sample forward(const Rows& rows, double seen) const {
    const bool now = not_after(data_, time_, seen);
    const std::size_t draws = now ? 1 : draws_;
    transport::Sample chances{static_cast<std::size_t>(labels_.count), {}};
    for (std::size_t first = 0; first < rows.size(); first += k_chunk / draws) {
      const auto members =
          std::span(rows).subspan(first, std::min(k_chunk / draws, rows.size() - first));
      const SnapshotModel::Members futures = follow(points(members, draws), seen, time_, first + 1);
      const transport::Sample votes = classifier_.vote(scaled(futures.points), query_.executor);
      for (std::size_t i = 0; i < members.size(); ++i) {
        if (now && labels_.of_row[members[i]] >= 0) {
          chances.add(one_hot({members[i]}).values);
          continue;
        }
        chances.add(transport::weighted_mean(
            {&votes.values[i * draws * votes.dimension], draws * votes.dimension},
            {&futures.log_weights[i * draws], draws}));
      }
    }
    return chances;
  }

  // Simulates the population from `time_` on, and lets the descendants that land near each member
  // vote with their ancestors' labels. By Bayes' rule, that is the chance of descent.
  [[nodiscard]] transport::Sample backward(const Rows& rows, double seen) const {
    const bool borrowed = !not_after(data_, own_.begin()->first, time_);
    const Snapshots& snapshots = borrowed ? all_ : own_;
    auto latest = snapshots.begin();
    while (std::next(latest) != snapshots.end() &&
           not_after(data_, std::next(latest)->first, time_)) {
      ++latest;
    }
    const Rows ancestors = thinned(latest->second, k_descendants);
    const std::size_t copies = k_descendants / ancestors.size();
    transport::Sample start = points(ancestors, copies);
    for (std::size_t at = 0; borrowed && at < start.values.size(); ++at) {
      const std::size_t c = at % start.dimension;
      if (c >= data_.schema.coordinates.size()) start.values[at] = data_.row(example_)[c];
    }
    const SnapshotModel::Members then = follow(start, latest->first, time_, 1);
    transport::Sample origins = classifier_.vote(scaled(then.points), query_.executor);
    for (std::size_t i = 0; i < origins.size() && not_after(data_, time_, latest->first); ++i) {
      const std::size_t row = ancestors[i / copies];
      if (labels_.of_row[row] >= 0) {
        std::ranges::copy(one_hot({row}).values, &origins.values[i * origins.dimension]);
      }
    }
    SnapshotModel::Members later = follow(then.points, time_, seen, 2);
    for (std::size_t i = 0; i < origins.size(); ++i) later.log_weights[i] += then.log_weights[i];
    return transport::NeighbourVote(scaled(later.points), origins, later.log_weights)
        .vote(scaled(points(rows)), query_.executor);
  }

  const SnapshotModel& model_;
  const training::Query& query_;
  const table::Dataset& data_;
  const Labels& labels_;
  double time_;
  std::size_t example_;  // This row has the condition's covariates.
  Snapshots own_, all_;
  std::size_t draws_;
  transport::NeighbourVote classifier_;
};

}  // namespace

transport::Sample fates(const SnapshotModel& model, const training::Query& query,
                        const Labels& labels, double time) {
  const table::Dataset& data = query.data;
  (void)latest_snapshot(data, time, query.until);  // This refuses a time before the first.
  table::check_result_size(static_cast<double>(data.times.size()) * labels.count);
  const std::size_t groups = latest_snapshot(data, data.times.back(), query.until) + 1;
  Rows visible(data.starts[groups]);
  std::iota(visible.begin(), visible.end(), 0);
  transport::Sample chances{static_cast<std::size_t>(labels.count),
                            std::vector<double>(data.times.size() * labels.count, NAN)};
  const std::size_t width = data.schema.width();
  for (const Rows& own : split_by_condition(std::span(data.values).first(visible.size() * width),
                                            width, data.schema.coordinates.size(), groups)) {
    ConditionFates(model, query, labels, time, visible, own).write(chances);
  }
  return chances;
}

}  // namespace driftline::snapshots
