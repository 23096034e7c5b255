#include <gmock/gmock.h>

#include "expect_error.hpp"
#include "training/domain.hpp"
#include "training/fences.hpp"

namespace driftline::training {
namespace {

table::Dataset column_of(const std::vector<double>& values) {
  return {.schema = {.coordinates = {"x"}},
          .starts = {0, values.size()},
          .times = std::vector<double>(values.size()),
          .values = values};
}

TEST(Domain, IsTheNarrowestThatTheValuesAreEvidenceFor) {
  const auto domain = [](const std::vector<double>& values) {
    return find_domains(column_of(values), {}).front();
  };
  EXPECT_EQ(domain({0, 1, NAN, 1}), Domain::binary);
  EXPECT_EQ(domain({0, 1, 7}), Domain::count);
  EXPECT_EQ(domain({0.1, 0.5, 0.98}), Domain::share);
  EXPECT_EQ(domain({0.01, 0.02, 0.04}), Domain::positive);
  EXPECT_EQ(domain({0, 2.5}), Domain::positive);
  EXPECT_EQ(domain({3, -1}), Domain::real);
}

TEST(Domain, ThatIsGivenMustHoldTheTable) {
  EXPECT_EQ(find_domains(column_of({1, 2}), {.domain = {Domain::real}}).front(), Domain::real);
  expect_error(ErrorCode::bad_option, "outside",
               [] { return find_domains(column_of({1, 2.5}), {.domain = {Domain::count}}); });
}

TEST(Fences, ExcludeATypoButNotASkewedTail) {
  std::vector<double> values;
  for (int i = 1; i < 200; ++i) values.push_back(-std::log(i / 200.0));
  values.push_back(5000);
  const Fences fences = find_fences(column_of(values)).front();
  EXPECT_TRUE(fences.excludes(5000));
  EXPECT_FALSE(fences.excludes(values.front()));
}

}  // namespace
}  // namespace driftline::training
