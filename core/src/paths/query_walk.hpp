#pragma once

#include "base/times.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths {

// Takes a query's rows and times in the order that a forecast must see them. It calls `reach(row)`
// for each row's covariates and events, then `measure(row)` if the row is visible, and `answer(i)`
// for the query's time i. Rows after the last time are left out. `spacing` is a usual gap.
// The path's first `taken` rows are left out too, for a caller that has already taken them.
template <class Reach, class Measure, class Answer>
void walk_query(const table::Dataset& data, const PathQuery& query, double spacing, Reach reach,
                Measure measure, Answer answer, std::size_t taken = 0) {
  const std::size_t end = data.starts[query.path + 1];
  std::size_t reached = data.starts[query.path] + taken;
  std::size_t measured = reached;
  const auto measure_reached = [&] {
    if (measured < reached && measured < query.inputs_end) measure(measured);
    measured = reached;
  };
  for (std::size_t i = 0; i < query.times.size(); ++i) {
    const double time = query.times[i];
    while (reached < end && base::not_after(data.times[reached], time, spacing)) {
      measure_reached();
      reach(reached++);
    }
    if (measured < reached &&
        !(query.strict && base::not_after(time, data.times[measured], spacing))) {
      measure_reached();
    }
    answer(i);
  }
}

// Splits queries among a fixed number of tasks, so that no result depends on the thread count. It
// calls `work(some, caveats)` for each task's share, and gathers the caveats in order.
template <class Query, class Work>
void share_queries(std::span<const Query> queries, std::size_t fewest_a_task,
                   base::Executor& executor, Caveats& caveats, Work work) {
  constexpr std::size_t k_most_tasks = 32;
  const std::size_t tasks =
      std::min((queries.size() + fewest_a_task - 1) / fewest_a_task, k_most_tasks);
  std::vector<Caveats> parts(tasks);
  executor.run(static_cast<int>(tasks), [&](std::size_t task, int) {
    const std::size_t first = queries.size() * task / tasks;
    work(queries.subspan(first, queries.size() * (task + 1) / tasks - first), parts[task]);
  });
  for (const Caveats& part : parts) caveats.add(part);
}

}  // namespace driftline::paths
