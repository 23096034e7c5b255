#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace driftline {
namespace {

class Reproduce : public Shell {};

TEST_F(Reproduce, ListsTheExperimentsAndNamesWhatTheyNeed) {
  EXPECT_THAT(output("driftline reproduce"),
              AllOf(HasSubstr("synthetic"), HasSubstr("stem_cells.csv")));
  EXPECT_THAT(refusal("driftline reproduce nothing"), HasSubstr("no experiment"));
  EXPECT_THAT(refusal("driftline reproduce volume --data ."), HasSubstr("volume_aapl.csv"));
  write("volume_aapl.csv", "day,bin,volume\n0,0,5\n0,1,5\n");
  EXPECT_THAT(refusal("driftline reproduce volume --data ."), HasSubstr("bins"));
}

TEST_F(Reproduce, NamesTheModelsThatCanRunAlone) {
  EXPECT_THAT(refusal("driftline reproduce table2 --only N,N-IS"),
              HasSubstr("\"N-IS\" alone; --only takes N, N-OF-IIS, Default"));
}

TEST_F(Reproduce, ResumesToTheSameTablesAndLeavesNothingBehind) {
  std::string cells = "day,Mt1,Mt2,Tdh,Gsn\n";
  for (const int day : {0, 2, 4, 7}) {
    for (int cell = 0; cell < 10; ++cell) {
      cells += std::to_string(day);
      for (int gene = 1; gene <= 4; ++gene) {
        (cells += ',') += std::to_string(gene * day + std::sin(gene * cell));
      }
      cells += '\n';
    }
  }
  write("stem_cells.csv", cells);
  const std::string command = "driftline reproduce genes --data . --steps 2 --json";
  const std::string whole = output(command);
  const auto rows = nlohmann::json::parse(whole)["tables"][1]["rows"];
  EXPECT_EQ(rows[0]["label"], "Unmoved");
  EXPECT_NEAR(rows[0]["figures"][3], 4 * (7 - 4), 1e-5);
  EXPECT_TRUE(rows.back()["figures"][0].is_null());

  EXPECT_NE(run(command + " >/dev/full").status, 0);
  const Outcome resumed = run(command);
  EXPECT_THAT(resumed.err, HasSubstr("resuming at iteration 2"));
  EXPECT_EQ(resumed.out, whole);
  EXPECT_EQ(files(), std::set<std::string>{"stem_cells.csv"});
}

TEST_F(Reproduce, VolumeBaselinesSeeThePastAndNotTheFuture) {
  // Every day is the same, but for a doubling in the bins to forecast on the one day of testing.
  std::string volumes = "day,bin,volume\n";
  for (int day = 0; day <= 100; ++day) {
    for (int bin = 0; bin <= 5; ++bin) {
      const int shares = (1000 << bin) * (day == 100 && bin % 5 != 0 ? 2 : 1);
      volumes +=
          std::to_string(day) + "," + std::to_string(bin) + "," + std::to_string(shares) + "\n";
    }
  }
  write("volume_aapl.csv", volumes);
  const auto tables = nlohmann::json::parse(
      output("driftline reproduce volume --data . --steps 1 --json"))["tables"];
  for (const int setting : {0, 1}) {
    for (const int baseline : {0, 1}) {
      EXPECT_NEAR(tables[setting]["rows"][baseline]["figures"][4], 0.5, 1e-6);
    }
  }
}

}  // namespace
}  // namespace driftline
