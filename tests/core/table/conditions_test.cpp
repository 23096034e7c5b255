#include "table/helpers.hpp"

namespace driftline::table {
namespace {

// Has 120 members at each of three times. `member` gives the cell of the named column, and x.
template <class Member>
std::string snapshots(const std::string& name, Member member) {
  return lines("time," + name + ",x,y", 360, [&](int i) {
    const auto [level, x] = member(i / 120, i % 120);
    return cells(i / 120, level, x + noise(i), noise(i + 1000));
  });
}

auto arms(int time, int i) { return std::pair(i % 2 == 0 ? "a" : "b", 2.0 * time * (i % 2)); }

// One type multiplies, far from the other.
auto types(int time, int i) { return i < 30 * (time + 1) ? std::pair("a", 5) : std::pair("b", 0); }

TEST(Conditions, LevelsThatStartAlikeAndPartAreConditionsWhateverTheirName) {
  for (const std::string name : {"arm", "group", "batch", "type"}) {
    EXPECT_EQ(arranged(snapshots(name, arms)).schema.covariates, Names({name + "=a", name + "=b"}));
  }
  const Schema coded = arranged(snapshots("g", [](int time, int i) {
                         return std::pair(1 + i % 2, arms(time, i).second);
                       })).schema;
  EXPECT_EQ(coded.covariates, Names{"g"});
  EXPECT_EQ(coded.coordinates, Names({"x", "y"}));
}

TEST(Conditions, ANameSettlesItWhereTheLevelsDoNotDiffer) {
  const auto alike = [](int, int i) { return std::pair(5 * (i % 3), 0); };
  EXPECT_EQ(arranged(snapshots("Dose (mg)", alike)).schema.covariates, Names{"Dose (mg)"});
  EXPECT_EQ(arranged(snapshots("batch", alike)).schema.labels, Names{"batch"});
  EXPECT_EQ(arranged(snapshots("count", alike)).schema.coordinates.size(), 3U);
}

TEST(Conditions, LevelsThatThePositionShowsAreLabels) {
  for (const std::string name : {"cell_type", "kind"}) {
    const Dataset data = arranged(snapshots(name, types));
    EXPECT_EQ(data.schema.labels, Names{name});
    EXPECT_TRUE(data.schema.covariates.empty());
    EXPECT_THAT(data.notes, Contains(AllOf(HasSubstr(name), HasSubstr("pooled"))));
  }
}

TEST(Conditions, AreAskedForWhereArmsAndTypesWouldLookAlike) {
  const auto branching = [](int time, int i) {
    return time == 0 ? std::pair("start", 0.0) : arms(time, i);
  };
  const std::string text = snapshots("group", branching);
  EXPECT_THAT(refusal(text), HasSubstr("`covariates=\"group\"`"));
  EXPECT_EQ(arranged(text, {.covariates = Names{"group"}}).schema.covariates.size(), 3U);
  EXPECT_EQ(arranged(text, {.covariates = Names{}}).schema.labels, Names{"group"});
  EXPECT_EQ(arranged(snapshots("cluster", branching)).schema.labels, Names{"cluster"});

  // These arms swap places, so the position at one time says nothing of the next.
  const auto swapping = [](int time, int i) {
    return std::pair(arms(0, i).first, 5 * ((time + i) % 2));
  };
  EXPECT_THAT(refusal(snapshots("group", swapping)), HasSubstr("may be a condition"));
}

TEST(Conditions, MustBeGivenForEveryPoint) {
  const auto blank = [](int time, int i) { return time == 0 ? std::pair("", 0.0) : arms(time, i); };
  EXPECT_THAT(refusal(snapshots("arm", blank)), AllOf(HasSubstr("\"arm\""), HasSubstr("baseline")));
}

TEST(Rates, FollowTheirMembersThroughTheShuffle) {
  const std::string text =
      lines("time,r,x", 40, [](int i) { return cells(i % 2, 2 * i, i + 0.5); });
  const Dataset data = arranged(text, {.kind = Kind::snapshots, .growth = "r"});
  ASSERT_EQ(data.schema.coordinates, Names{"x"});
  for (std::size_t point = 0; point < 40; ++point) {
    EXPECT_EQ(data.members.rates[data.members.rows[point]], 2 * data.values[point] - 1);
  }
  EXPECT_THAT(refusal(text + "\n1,,7.7", {.kind = Kind::snapshots, .growth = "r"}),
              HasSubstr("Row 41"));
  EXPECT_THAT(refusal(text, {.growth = "lerned"}), HasSubstr("auto, learned, none"));
}

}  // namespace
}  // namespace driftline::table
