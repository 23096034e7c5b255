#pragma once

#include <vector>

#include "paths/linear/channel_filter.hpp"
#include "paths/linear/fitting/observations.hpp"

// What is learned from a fitted channel's one-step errors.
namespace driftline::paths::linear {

// It has a list for each path, with an entry for each observation.
using Outcomes = std::vector<std::vector<ChannelFilter::Outcome>>;

[[nodiscard]] Outcomes filter_paths(const Channel& channel, const InputLayout& layout,
                                    const Observations& paths);

// Sets the channel's volatility and its limit on surprises. Returns the table's rows whose values
// are wild: far past that limit, while the path goes on as if they had not been.
std::vector<std::size_t> fit_robustness(Channel& channel, const InputLayout& layout,
                                        const Observations& paths);

// The correlation of two channels' innovations, in the same paths. Innovations over gaps that only
// overlap share only a part of their noise, as in the estimator of Hayashi and Yoshida (2005).
[[nodiscard]] double innovation_correlation(const Observations& first_paths, const Outcomes& first,
                                            const Observations& second_paths,
                                            const Outcomes& second);

// Returns the squared error, in the data's units, of forecasts that look well ahead from cuts in
// each path. These paths are not yet transformed.
[[nodiscard]] double distant_error(const Channel& channel, const Transform& transform,
                                   const InputLayout& layout, const Observations& paths);

// Returns the factor by which means that are taken back from logarithms fall short of the values,
// as they do where rare values are far larger than the rest. It is akin to Duan's smearing
// estimate.
[[nodiscard]] double smearing_factor(const Channel& channel, const Transform& transform,
                                     const InputLayout& layout, const Observations& paths);

}  // namespace driftline::paths::linear
