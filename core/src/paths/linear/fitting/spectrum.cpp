#include "paths/linear/fitting/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/FFT>

#include "base/quantile.hpp"

namespace driftline::paths::linear {
namespace {

constexpr std::size_t k_shortest = 12;  // A path of fewer grid points shows no period.
constexpr std::size_t k_longest = 32768;
constexpr std::size_t k_most_paths = 32;
constexpr double k_fewest_cycles = 1.5;
// Fewer cycles cannot show that a long period is a whole number of gaps, so the fit may move it.
constexpr double k_cycles_to_fix_period = 10;

// Up to this many gaps in a period, all harmonics are kept. A longer one keeps those that stand
// out.
constexpr double k_short_period = 13;
constexpr int k_highest_order = 60;
constexpr std::size_t k_most_orders = 14;
constexpr double k_standing_out = 4;  // Noise exceeds this times its mean power once in 55 tries.

// Frequencies are in cycles for each gap.
class Spectrum {
 public:
  Spectrum(const Observations& paths, double gap) {
    std::vector<std::vector<double>> all;
    for (const ObservedPath& path : paths) {
      std::vector<double> increments = gridded_increments(path, gap);
      if (increments.size() < k_shortest) continue;
      length_ = std::max(length_, static_cast<double>(increments.size()));
      all.push_back(std::move(increments));
      if (all.size() == k_most_paths) break;
    }
    if (all.empty()) return;
    // Paths often move together, so many count as fewer.
    worth_ = std::sqrt(static_cast<double>(all.size()));
    const std::size_t padded = std::bit_ceil(static_cast<std::size_t>(4 * length_));
    power_.resize(padded / 2 + 1);
    Eigen::FFT<double> fft;
    std::vector<std::complex<double>> waves;
    for (std::vector<double>& increments : all) {
      const double squares =
          std::inner_product(increments.begin(), increments.end(), increments.begin(), 1e-30);
      increments.resize(padded);
      fft.fwd(waves, increments);
      for (std::size_t j = 0; j < power_.size(); ++j) power_[j] += std::norm(waves[j]) / squares;
    }
    find_background(all.size() == 1 ? std::numbers::ln2 : 1);
  }

  [[nodiscard]] double length() const { return length_; }

  // The power at a frequency over that of its neighbourhood.
  [[nodiscard]] double ratio(double frequency) const {
    const std::size_t j = bin(frequency);
    return power_[j] / background_[j];
  }

  // About the log odds that a season of this period adds power at its harmonics.
  [[nodiscard]] double evidence(double period) const {
    double sum = 0;
    for (int order = 1; order <= std::min(period / 2 + 1e-6, 12.0); ++order) {
      const double r = std::max(ratio(order / period), 1.0);
      // The cap keeps one huge harmonic from making every multiple of its period look as good.
      sum += std::max(std::min(worth_ * (r - 1 - std::log(r)), 40.0) - 2, -1.0);
    }
    return sum;
  }

  // The period, between these two, at which `height(bin)` is greatest.
  template <class Height>
  [[nodiscard]] double peak(double shortest, double longest, Height height) const {
    std::size_t best = std::max<std::size_t>(bin(1 / longest), 1);
    for (std::size_t j = best; j <= bin(1 / shortest); ++j) {
      if (height(power_[j], background_[j]) > height(power_[best], background_[best])) best = j;
    }
    return 2. * static_cast<double>(power_.size() - 1) / static_cast<double>(best);
  }

 private:
  static std::vector<double> gridded_increments(const ObservedPath& path, double gap) {
    const double steps = std::min((path.times.back() - path.times.front()) / gap + 0.01,
                                  4. * static_cast<double>(path.times.size()));
    std::vector<double> values(std::min(static_cast<std::size_t>(steps), k_longest) + 1);
    if (values.size() < 2) return {};
    std::size_t next = path.times.size() - 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double time = path.times.back() - gap * static_cast<double>(i);
      while (next > 1 && path.times[next - 1] > time) --next;
      const double share = (path.times[next] - time) / (path.times[next] - path.times[next - 1]);
      values[i] = std::lerp(path.values[next], path.values[next - 1], std::min(share, 1.0));
    }
    const double drift = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      values[i] = values[i + 1] - values[i] - drift;
    }
    values.pop_back();
    return values;
  }

  [[nodiscard]] std::size_t bin(double frequency) const {
    return std::lround(std::min(2 * frequency, 1.0) * static_cast<double>(power_.size() - 1));
  }

  // A running median, over bands that widen with the frequency, is not moved by the peaks.
  void find_background(double median_over_mean) {
    background_.resize(power_.size());
    const std::size_t resolution = bin(1 / length_);
    for (std::size_t first = 0; first < power_.size();) {
      const std::size_t reach = std::max(6 * resolution, first / 4);
      const std::size_t end = std::min(power_.size(), first + 1 + reach / 4);
      std::vector<double> band(power_.data() + first - std::min(first, reach),
                               power_.data() + std::min(power_.size(), end + reach));
      std::fill_n(&background_[first], end - first,
                  base::quantile(band, 0.5) / median_over_mean + 1e-300);
      first = end;
    }
  }

  double length_ = 0;
  double worth_ = 1;
  std::vector<double> power_;
  std::vector<double> background_;
};

// The harmonics of a period, in gaps, that no earlier season has.
std::vector<int> choose_orders(const Spectrum& spectrum, double period,
                               const std::vector<FoundSeason>& earlier, double gap) {
  const auto taken = [&](int order) {
    return std::ranges::any_of(earlier, [&](const FoundSeason& season) {
      const double theirs = order * season.period / gap / period;
      return std::abs(theirs - std::round(theirs)) < 1e-3 &&
             std::ranges::count(season.orders, std::lround(theirs)) > 0;
    });
  };
  std::vector<int> orders;
  for (int order = 1; order <= std::min<double>(period / 2 + 1e-3, k_highest_order); ++order) {
    const bool wanted =
        period <= k_short_period || order <= 2 || spectrum.ratio(order / period) > k_standing_out;
    if (wanted && !taken(order)) orders.push_back(order);
  }
  // Increments overstate high harmonics, whose own amplitude is what matters.
  std::ranges::stable_sort(orders, std::greater(), [&](int order) {
    return order <= 2 ? 1e300 : spectrum.ratio(order / period) / order;
  });
  orders.resize(std::min(orders.size(), k_most_orders));
  std::ranges::sort(orders);
  return orders;
}

// The best period that the calendar does not explain: a whole number of gaps, or a sharp peak.
std::optional<FoundSeason> search_season(const Spectrum& spectrum,
                                         const std::vector<FoundSeason>& known, double gap) {
  const double longest = spectrum.length() / 2.5;
  const auto explained = [&](double period) {
    return std::ranges::any_of(known, [&](const FoundSeason& season) {
      const double cycles = spectrum.length() / period;
      const double theirs = spectrum.length() * gap / season.period;
      const double multiple = std::max(1.0, std::round(theirs / cycles));
      return std::abs(cycles - theirs * std::round(cycles / theirs)) < 1.5 ||
             std::abs(multiple * cycles - theirs) < 1.5;
    });
  };
  std::optional<FoundSeason> best;
  // The more periods are tried, the more luck there is.
  double most = std::log(spectrum.length()) + 1;
  const auto consider = [&](double period, bool exact) {
    const double evidence = spectrum.evidence(period);
    if (evidence <= most || explained(period)) return;
    most = evidence;
    best = {period * gap, "", exact, true};
  };
  for (int period = 2; period <= longest; ++period) {
    consider(period,
             period <= std::max(k_short_period, spectrum.length() / k_cycles_to_fix_period));
  }
  const double peak = spectrum.peak(2, longest, std::divides());
  // A whole period is kept only if it stays in phase with the peak over the whole series.
  const double cycles = spectrum.length() / peak;
  const double theirs = best ? spectrum.length() * gap / best->period : 1;
  if (best && std::abs(cycles - theirs * std::round(cycles / theirs)) > 0.3 && !explained(peak)) {
    most = std::min(most, 37.0);
  }
  consider(peak, false);
  return best;
}

}  // namespace

Periods find_periods(const Observations& paths, double gap,
                     const std::vector<CalendarPeriod>& calendar) {
  const Spectrum spectrum(paths, gap);
  Periods periods;
  if (spectrum.length() == 0) return periods;
  const auto add = [&](FoundSeason season) {
    season.orders = choose_orders(spectrum, season.period / gap, periods.seasons, gap);
    if (!season.orders.empty()) periods.seasons.push_back(std::move(season));
  };
  for (const auto& [length, adjective] : calendar) {
    if (length < 1.99 * gap || k_fewest_cycles * length > spectrum.length() * gap) continue;
    add({length, adjective, true, spectrum.evidence(length / gap) > 0});
  }
  if (std::optional<FoundSeason> other = search_season(spectrum, periods.seasons, gap)) add(*other);

  double shortest = 4;
  for (const FoundSeason& season : periods.seasons) {
    if (season.exact && season.evident) shortest = std::max(shortest, 1.5 * season.period / gap);
  }
  if (const double longest = spectrum.length() / 2.5; longest > shortest) {
    periods.cycle =
        gap * spectrum.peak(shortest, longest, [](double power, double) { return power; });
  }
  return periods;
}

}  // namespace driftline::paths::linear
