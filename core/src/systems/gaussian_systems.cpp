#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "driftline/error.hpp"
#include "systems/path_system.hpp"

namespace driftline::simulation {
namespace {

constexpr std::size_t k_most_points = 2000;  // conditioning takes their cube

// One coordinate at one time since the start.
struct Site {
  double time;
  std::size_t coordinate;
};

struct Law {
  double hurst = 0.5;
  double correlation = 0;  // between coordinates
  double noise = 0;        // s.d. of a measurement

  [[nodiscard]] double covariance(Site a, Site b) const {
    const auto power = [&](double t) { return hurst == 0.5 ? t : std::pow(t, 2 * hurst); };
    const double shared = (power(a.time) + power(b.time) - power(std::abs(a.time - b.time))) / 2;
    return a.coordinate == b.coordinate ? shared : correlation * shared;
  }
};

// A Cholesky factor that grows a measurement at a time, so that each forecast uses its own past.
class Conditioner {
 public:
  explicit Conditioner(const Law& law) : law_(law) {}

  // Returns the factor's new row, whose last entry is the s.d. given the earlier sites.
  const std::vector<double>& add(Site site) {
    if (sites_.size() == k_most_points) {
      throw Error(ErrorCode::limit, "a Gaussian system allows at most 2,000 values in a path");
    }
    std::vector<double> row = loadings(site);
    const double explained = std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
    const double variance = law_.covariance(site, site) + law_.noise * law_.noise - explained;
    row.push_back(std::sqrt(std::max(variance, 1e-14)));
    sites_.push_back(site);
    return factor_.emplace_back(std::move(row));
  }

  // How a site depends on the independent surprises of the sites so far.
  [[nodiscard]] std::vector<double> loadings(Site site) const {
    std::vector<double> row;
    row.reserve(sites_.size() + 1);
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      const double known = std::inner_product(row.begin(), row.end(), factor_[i].begin(), 0.0);
      row.push_back((law_.covariance(site, sites_[i]) - known) / factor_[i].back());
    }
    return row;
  }

  [[nodiscard]] const std::vector<double>& row(std::size_t index) const { return factor_[index]; }

 private:
  Law law_;
  std::vector<Site> sites_;
  std::vector<std::vector<double>> factor_;
};

double dot(const std::vector<double>& surprises, const std::vector<double>& loadings) {
  return std::inner_product(surprises.begin(), surprises.end(), loadings.begin(), 0.0);
}

class GaussianSystem final : public PathSystem {
 public:
  GaussianSystem(SystemInfo info, const Law& law)
      : PathSystem(std::move(info)), law_(law), grid_(law) {
    for (int step = 1; step <= k_steps; ++step) {
      for (std::size_t c = 0; c < dimension(); ++c) grid_.add({step * this->info().step, c});
    }
  }

  void sample(std::span<const double> start, std::span<const int> steps, base::Random& random,
              std::vector<double>& values) const override {
    if (steps.back() > k_steps) {
      base::refuse_option("the times of " + info().name + " must lie from 0 to 1");
    }
    std::vector<double> surprises;
    for (const int step : steps) {
      for (std::size_t c = 0; c < dimension(); ++c) {
        double value = start.empty() ? 0 : start[c];
        if (step > 0) {
          const std::size_t site = (step - 1) * dimension() + c;
          while (surprises.size() <= site) surprises.push_back(random.normal());
          value += dot(surprises, grid_.row(site));
        }
        values.push_back(value);
      }
    }
  }

  void expect(const History& history, std::span<const double> times,
              std::vector<double>& values) const override {
    const std::size_t d = dimension();
    const double slack = 1e-9 * info().step;
    std::vector<double> start(d);
    Conditioner past(law_);
    std::vector<double> surprises;
    std::size_t row = 0;
    for (const double time : times) {
      for (; row < history.times.size() && history.times[row] <= time + slack; ++row) {
        for (std::size_t c = 0; c < d; ++c) {
          const double value = history.values[row * d + c];
          if (std::isnan(value)) continue;
          if (history.times[row] <= slack) {
            start[c] = value;
            continue;
          }
          const std::vector<double>& loadings = past.add({history.times[row], c});
          surprises.push_back((value - start[c] - dot(surprises, loadings)) / loadings.back());
        }
      }
      const bool at_row = history.times[row - 1] >= time - slack;
      for (std::size_t c = 0; c < d; ++c) {
        const double seen = history.values[(row - 1) * d + c];
        values.push_back(at_row && !std::isnan(seen)
                             ? seen
                             : start[c] + dot(surprises, past.loadings({std::max(time, 0.), c})));
      }
    }
  }

  [[nodiscard]] bool one_coordinate_at_a_time() const override { return dimension() > 1; }

 private:
  Law law_;
  Conditioner grid_;
};

}  // namespace

const std::vector<const PathSystem*>& gaussian_systems() {
  static const GaussianSystem noisy(
      {"noisy-bm", Kind::paths, "Brownian motion, measured with noise", {"x"}, 0.01},
      {.noise = 0.5});
  static const GaussianSystem paired({"paired-bm",
                                      Kind::paths,
                                      "Two correlated Brownian motions, seen one at a time",
                                      {"x", "y"},
                                      0.01},
                                     {.correlation = 0.9});
  static const GaussianSystem rough(
      {"fbm", Kind::paths, "Rough fractional Brownian motion, where history matters", {"x"}, 0.01},
      {.hurst = 0.05});
  static const std::vector<const PathSystem*> all{&noisy, &paired, &rough};
  return all;
}

}  // namespace driftline::simulation
