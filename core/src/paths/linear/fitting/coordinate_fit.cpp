#include "paths/linear/fitting/coordinate_fit.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantile.hpp"
#include "paths/linear/fitting/findings.hpp"
#include "paths/linear/fitting/innovations.hpp"

namespace driftline::paths::linear {
namespace {

// A stretch of this many values, or of this many of the longest season, shows how a path moves.
constexpr double k_stretch_values = 400;
constexpr double k_stretch_seasons = 3;
constexpr double k_usual_states = 20;  // A larger state gets fewer values, for the same cost.

// Over a narrower range of values than this ratio, all scales are alike.
constexpr double k_narrow_range = 1.2;
// A larger share of zeros would win the likelihood for logarithms, and lose the mean.
constexpr double k_most_zeros = 0.4;
constexpr double k_knee_over_most = 1.5;

// A scale whose distant forecasts have 10% more squared error gets about half the weight.
constexpr double k_distant_error_power = 7;
constexpr double k_least_weight = 0.05;

// With no measurement from before an event, a baseline is kept only if it gains this much log
// likelihood for each value. Otherwise noise in the response would pass for one.
constexpr double k_baseline_gain = 0.25;

std::vector<double> all_values(const Observations& paths) {
  std::vector<double> values;
  for (const ObservedPath& path : paths) {
    values.insert(values.end(), path.values.begin(), path.values.end());
  }
  return values;
}

double usual_gap(const Observations& paths) {
  std::vector<double> gaps;
  for (const ObservedPath& path : paths) {
    for (std::size_t i = 1; i < path.times.size(); ++i) {
      gaps.push_back(path.times[i] - path.times[i - 1]);
    }
  }
  return gaps.empty() ? 1 : std::max(base::quantile(gaps, 0.5), 1e-12);
}

Transform choose_transform(const Observations& paths, const ScaleChoice& choice, bool centred) {
  std::vector<double> values = all_values(paths);
  Transform transform{.logarithmic = choice.logarithmic};
  if (choice.logarithmic) {
    const auto [least, most] = std::ranges::minmax(values);
    std::vector<double> above = values;
    std::erase(above, 0.0);
    if (least == 0) transform.shift = base::quantile(above, 0.1) / 2;
    transform.floor = (least + transform.shift) * 1e-9;
    transform.knee =
        transform.shift + (choice.knee_quantile ? base::quantile(above, *choice.knee_quantile)
                                                : k_knee_over_most * most);
  }
  Eigen::Map<Eigen::ArrayXd> z(values.data(), static_cast<Eigen::Index>(values.size()));
  z = z.unaryExpr(transform);
  transform.centre = centred ? z.mean() : 0;
  const double spread = (z - transform.centre).matrix().stableNorm() / std::sqrt(z.size());
  transform.scale = spread > 0 ? spread : std::max(std::abs(transform.centre), 1.0);
  return transform;
}

bool suits_logarithms(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most > k_narrow_range * least && static_cast<double>(std::ranges::count(values, 0.0)) <
                                              k_most_zeros * static_cast<double>(values.size());
}

bool starts_differ(const Observations& paths) {
  return std::ranges::any_of(
      paths, [&](const ObservedPath& path) { return path.origin != paths.front().origin; });
}

// Whether the values might be nothing but a response to events, as a drug's concentration is.
bool might_lack_baseline(const Observations& paths, const InputLayout& layout) {
  double before = 0, before_count = 1e-9, all = 0;
  for (const ObservedPath& path : paths) {
    for (std::size_t i = 0; i < path.times.size(); ++i) {
      all += path.values[i];
      const auto exposures = path.inputs_at(i).last(layout.exposures());
      if (std::ranges::any_of(exposures, [](double exposure) { return exposure != 0; })) continue;
      before += path.values[i];
      ++before_count;
    }
  }
  return layout.events > 0 &&
         before / before_count < 0.05 * all / static_cast<double>(count_values(paths));
}

Observations without_rows(const Observations& paths, const std::vector<std::size_t>& sorted_rows) {
  Observations kept;
  for (const ObservedPath& path : paths) {
    ObservedPath rest{path.origin, path.start};
    for (std::size_t i = 0; i < path.times.size(); ++i) {
      if (!std::ranges::binary_search(sorted_rows, path.rows[i])) {
        rest.add(path.rows[i], path.times[i], path.values[i], path.inputs_at(i));
      }
    }
    if (!rest.times.empty()) kept.push_back(std::move(rest));
  }
  return kept;
}

}  // namespace

Observations transformed(Observations paths, const Transform& transform) {
  for (ObservedPath& path : paths) {
    std::ranges::transform(path.values, path.values.begin(), transform);
  }
  return paths;
}

CoordinateFit::CoordinateFit(const Observations& paths, const CoordinatePlan& plan)
    : plan_(plan), channel_plan_{.layout = plan.layout, .iterations = plan.iterations} {
  const bool bendable = plan.domain != Domain::real && plan.domain != Domain::binary &&
                        suits_logarithms(all_values(paths));
  const std::vector<ScaleChoice> choices = bendable ? plan.scales : std::vector<ScaleChoice>(1);

  const Observations long_sample =
      latest_values(paths, 20 * plan.most_values, 20 * plan.most_values);
  channel_plan_.gap = usual_gap(long_sample);
  channel_plan_.periods =
      find_periods(transformed(long_sample, choose_transform(long_sample, choices.front(), true)),
                   channel_plan_.gap, plan.calendar);

  Observations sample = sample_of(paths);
  Scale first = choose_structure(sample, choices.front());
  const auto fit_all_scales = [&] {
    scales_ = {first};
    for (std::size_t i = 1; channel_plan_.baseline && i < choices.size(); ++i) {
      scales_.push_back(fit_scale(sample, choices[i], &scales_.back()));
    }
    weigh_scales(sample);
  };
  fit_all_scales();

  // A cell that is wild even on the best scale would widen every band, so the fit is made again.
  Channel best = scales_.front().fit.channel;
  const Observations scaled = transformed(sample, scales_.front().transform);
  estimate_effects(best, scaled);
  wild_rows_ = fit_robustness(best, *plan.layout, scaled);
  if (wild_rows_.empty()) return;
  std::ranges::sort(wild_rows_);
  sample = without_rows(sample, wild_rows_);
  first = fit_scale(sample, first.choice, &first);
  fit_all_scales();
}

Observations CoordinateFit::sample_of(const Observations& paths) const {
  double longest = k_stretch_values;
  double states = 10;
  for (const FoundSeason& season : channel_plan_.periods.seasons) {
    longest = std::max(longest, k_stretch_seasons * season.period / channel_plan_.gap);
    states += 2. * static_cast<double>(season.orders.size());
  }
  const double most =
      static_cast<double>(plan_.most_values) / std::pow(std::max(1.0, states / k_usual_states), 2);
  return latest_values(
      without_rows(latest_values(paths, plan_.most_values, static_cast<std::size_t>(longest)),
                   wild_rows_),
      static_cast<std::size_t>(most), static_cast<std::size_t>(std::max(most, k_stretch_values)));
}

CoordinateFit::Scale CoordinateFit::fit_scale(const Observations& sample, const ScaleChoice& choice,
                                              const Scale* start) const {
  Scale scale{.transform = choose_transform(sample, choice, channel_plan_.baseline),
              .choice = choice};
  scale.transform.binary = plan_.domain == Domain::binary;
  scale.fit = fit_channel(transformed(sample, scale.transform), channel_plan_,
                          start != nullptr ? &start->fit : nullptr);
  for (const double value : all_values(sample)) scale.fit.loss -= scale.transform.log_slope(value);
  return scale;
}

// The likelihood decides which clock the shared curve follows, and whether there is a baseline.
CoordinateFit::Scale CoordinateFit::choose_structure(const Observations& sample,
                                                     const ScaleChoice& choice) {
  Scale best = fit_scale(sample, choice, nullptr);
  const auto try_other = [&](bool ChannelPlan::* flag, const ScaleChoice& its_scale,
                             double allowance) {
    channel_plan_.*flag = !(channel_plan_.*flag);
    Scale other = fit_scale(sample, its_scale, nullptr);
    if (other.fit.loss < best.fit.loss + allowance) {
      best = std::move(other);
    } else {
      channel_plan_.*flag = !(channel_plan_.*flag);
    }
  };
  if (starts_differ(sample)) try_other(&ChannelPlan::own_clock, choice, 0);
  if (plan_.domain != Domain::real && might_lack_baseline(sample, *plan_.layout)) {
    try_other(&ChannelPlan::baseline, {},
              k_baseline_gain * static_cast<double>(count_values(sample)));
  }
  return best;
}

// No scale is exactly right, so the likelihood is tempered: it would otherwise pick one outright.
// It judges one step ahead, where a mean taken back from logarithms cannot yet go astray, so the
// errors of distant forecasts count too.
void CoordinateFit::weigh_scales(const Observations& sample) {
  if (scales_.size() == 1) return;
  const double temperature = std::sqrt(count_values(sample));
  for (Scale& scale : scales_) {
    Channel channel = scale.fit.channel;
    estimate_effects(channel, transformed(sample, scale.transform));
    const double error = distant_error(channel, scale.transform, *plan_.layout, sample);
    scale.fill_weight = -scale.fit.loss / temperature;
    scale.weight = scale.fill_weight - k_distant_error_power * std::log(error);
    if (!std::isfinite(scale.weight)) scale.weight = scale.fill_weight = -1e300;
  }
  for (const auto weight : {&Scale::fill_weight, &Scale::weight}) {
    std::ranges::stable_sort(scales_, std::greater(), weight);
    const double best = scales_.front().*weight;
    double total = 0;
    for (Scale& scale : scales_) {
      const double share = std::exp(scale.*weight - best);
      total += scale.*weight = share < k_least_weight ? 0 : share;
    }
    for (Scale& scale : scales_) scale.*weight /= total;
  }
  // The plain scale stays even with no weight, for paths that turn out to go negative.
  std::erase_if(scales_, [](const Scale& scale) {
    return scale.weight + scale.fill_weight == 0 && scale.transform.logarithmic;
  });
}

CoordinateModel CoordinateFit::finish(const Observations& paths, int iterations) const {
  CoordinateModel model;
  const Observations sample = sample_of(paths);
  const Observations kept = wild_rows_.empty() ? Observations() : without_rows(paths, wild_rows_);
  for (Scale scale : scales_) {
    const Observations scaled = transformed(sample, scale.transform);
    if (iterations > 0 && scale.weight > 0 && !scaled.empty()) {
      optimise(scale.fit, scaled, iterations);
    }
    Channel& channel = scale.fit.channel;
    estimate_effects(channel, transformed(wild_rows_.empty() ? paths : kept, scale.transform));
    if (!scaled.empty()) fit_robustness(channel, *plan_.layout, scaled);
    const double smearing = scale.transform.logarithmic
                                ? smearing_factor(channel, scale.transform, *plan_.layout, scaled)
                                : 1;
    if (model.scales.empty()) {
      model.findings = describe_channel(channel, channel_plan_.periods, scaled);
    }
    model.scales.push_back(
        {scale.transform, std::move(channel), scale.weight, scale.fill_weight, smearing});
  }
  return model;
}

}  // namespace driftline::paths::linear
