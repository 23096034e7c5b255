#pragma once

#include <Eigen/Core>
#include <functional>

#include "base/random.hpp"
#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {

// Draws futures of one path, and gives each value as a standard normal score within its own
// forecast. The scores thus hold only how values move together: they are a Gaussian copula.
//
// For each of the query's times in turn, `use(i, scores)` gets a row for each draw and a column for
// each coordinate. No visible measurement may come after the first time. The noise depends on the
// generator and the number of draws and times alone, so two plans can share it.
void draw_scores(const LinearModel& model, const table::Dataset& data, const PathQuery& query,
                 Eigen::Index draws, base::Random random,
                 const std::function<void(std::size_t, const Eigen::MatrixXd&)>& use);

}  // namespace driftline::paths::linear
