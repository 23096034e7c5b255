#include <csignal>

#include "cli/shell.hpp"

namespace driftline {
namespace {

using Files = std::set<std::string>;

class Safety : public Shell {
 protected:
  static constexpr const char* k_fit =
      "driftline fit data.csv --threads 1 --set width=8 --set batch=4 --set steps=200 ";

  // Signals a fit as soon as it has a checkpoint, which it writes at every step.
  [[nodiscard]] Outcome signal_a_fit(const std::string& signal) const {
    return run(std::string(k_fit) +
               " --out model --checkpoint-every 0 &\n"
               "until [ -e model.checkpoint ]; do kill -0 $!; done\n"
               "kill -" +
               signal + " $!\nwait $!");
  }
};

TEST_F(Safety, AnOutputNeverOverwritesAnInput) {
  fit_briefly("gbm");
  output(
      "ln -s data.csv soft; ln data.csv hard; cp data.csv next.checkpoint; echo {} >options.json");
  const std::string data = read("data.csv");
  for (const char* script :
       {"driftline fit data.csv --out ./data.csv", "driftline fit data.csv --out soft",
        "driftline fit hard --out data.csv", "driftline fit - --out data.csv <data.csv",
        "driftline fit next.checkpoint --out next",
        "driftline fit data.csv --options options.json --out options.json",
        "driftline forecast model data.csv --times 1 --out model",
        "driftline forecast model data.csv --times 1 >>data.csv",
        "driftline truth gbm data.csv --times 1 --out data.csv"}) {
    EXPECT_THAT(refusal(script), HasSubstr("overwrite"));
  }
  EXPECT_EQ(read("data.csv"), data);
}

TEST_F(Safety, AnUnwritableOutputIsFoundBeforeTheDataIsRead) {
  EXPECT_THAT(refusal("driftline fit absent.csv --out nowhere/model"),
              HasSubstr("cannot write nowhere/model"));
  EXPECT_THAT(refusal("mkdir folder; driftline fit absent.csv --out folder"),
              HasSubstr("cannot write folder"));
  EXPECT_THAT(refusal("ln -s loop loop; driftline fit absent.csv --out loop"),
              HasSubstr("cannot write loop"));
}

TEST_F(Safety, AFailedWriteLeavesTheOldFile) {
  write("data.csv", "old");
  EXPECT_THAT(refusal("ulimit -f 4; driftline simulate gbm --count 100 --out data.csv"),
              HasSubstr("cannot write data.csv"));
  EXPECT_EQ(read("data.csv"), "old");
  EXPECT_EQ(files(), Files{"data.csv"});
}

TEST_F(Safety, ReplacingAFileKeepsItsLinksAndPermissions) {
  output(
      "touch private; chmod 600 private; ln -s private link; driftline simulate gbm --count 1 "
      "--out link");
  EXPECT_THAT(read("private"), StartsWith("id,time"));
  EXPECT_THAT(output("ls -l private"), StartsWith("-rw-------"));
  EXPECT_THAT(output("mkfifo pipe; cat pipe & driftline simulate gbm --count 1 --out pipe; wait"),
              StartsWith("id,time"));
}

TEST_F(Safety, AfterAKillResumingGivesTheUninterruptedModel) {
  output("driftline simulate gbm --count 30 --out data.csv\n" + std::string(k_fit) +
         "--out whole --resume");
  EXPECT_EQ(signal_a_fit("KILL").status, 128 + SIGKILL);
  EXPECT_FALSE(files().contains("model"));
  EXPECT_THAT(refusal(std::string(k_fit) + "--out model --resume --seed 5"),
              HasSubstr("other options"));
  EXPECT_THAT(run(std::string(k_fit) + "--out model --resume").err,
              HasSubstr("Resuming at iteration"));
  EXPECT_TRUE(read("model") == read("whole"));
  EXPECT_FALSE(files().contains("model.checkpoint"));
}

TEST_F(Safety, CtrlCSavesAModelAndLosesNothing) {
  output("driftline simulate gbm --count 30 --out data.csv\n" + std::string(k_fit) + "--out whole");
  const Outcome outcome = signal_a_fit("INT");
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_THAT(outcome.out, HasSubstr("interrupted"));
  EXPECT_THAT(output("driftline forecast model data.csv --times 1"), StartsWith("id,time,x"));
  EXPECT_THAT(run(std::string(k_fit) + "--out model").err, HasSubstr("Resuming at iteration"));
  EXPECT_TRUE(read("model") == read("whole"));
  EXPECT_EQ(files(), (Files{"data.csv", "model", "whole"}));
}

TEST_F(Safety, CtrlCNeverReplacesAFinishedModel) {
  fit_briefly("gbm");
  const std::string finished = read("model");
  EXPECT_THAT(signal_a_fit("INT").err, HasSubstr("model stays as it was"));
  EXPECT_TRUE(read("model") == finished);
  EXPECT_THAT(output("driftline forecast model.unfinished data.csv --times 1"), StartsWith("id,"));
}

TEST_F(Safety, AnOpenDescriptorIsAppendedTo) {
  for (const std::string target : {"/dev/fd/1 >>log", "/dev/stderr 2>>log", "/dev/fd/5 5>>log"}) {
    write("log", "earlier\n");
    output("driftline simulate gbm --count 1 --out " + target);
    EXPECT_THAT(read("log"), StartsWith("earlier\nid,time,x\n")) << target;
  }
}

TEST_F(Safety, JobsPastALimitAreRefused) {
  fit_briefly("gbm");
  EXPECT_THAT(refusal("driftline forecast model data.csv --times 0:1:1e-9"), HasSubstr("limit"));
  EXPECT_THAT(refusal("driftline fit data.csv --out big --set width=1000000"), HasSubstr("width"));
  write("huge.csv", "");
  std::filesystem::resize_file(folder() / "huge.csv", 5'000'000'000);  // sparse
  EXPECT_THAT(refusal("driftline inspect huge.csv"), HasSubstr("limit"));
}

TEST_F(Safety, IdsStayTextInASpreadsheetAndComeBack) {
  fit_briefly("gbm");
  write("odd.csv", "id,time,x\n=1+1,0,1\n-3,0,1\n");
  const std::string forecast =
      output("driftline forecast model odd.csv --times 0.1,0.2 --out ahead.csv; cat ahead.csv");
  EXPECT_THAT(forecast, AllOf(HasSubstr("\n'=1+1,0.1,"), HasSubstr("\n'-3,0.1,")));
  EXPECT_THAT(output("driftline forecast model ahead.csv --times 0.3"), HasSubstr("\n'=1+1,0.3,"));
}

}  // namespace
}  // namespace driftline
