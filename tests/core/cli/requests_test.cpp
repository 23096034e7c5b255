// Each flag of a request reaches the library, whose own tests hold the answers to the truth.

#include "cli/shell.hpp"
#include "driftline/driftline.hpp"

namespace driftline {
namespace {

class Requests : public Shell {
 protected:
  // Leaves data.csv and model, and returns the report of the fit.
  std::string fit_linear() const {
    return output(
        "driftline simulate ou --count 10 --out data.csv\n"
        "driftline fit data.csv --out model --set model=linear");
  }

  [[nodiscard]] Table data() const { return read_csv(read("data.csv")); }
  [[nodiscard]] Model model() const { return Model::load(read("model")); }
};

TEST_F(Requests, ForPathsGiveWhatTheLibraryGives) {
  EXPECT_THAT(fit_linear(), AllOf(HasSubstr("a linear state-space model"), HasSubstr("found"),
                                  HasSubstr("interval score"), Not(HasSubstr("solver step"))));
  EXPECT_EQ(output("driftline forecast model data.csv"),
            to_csv(model().forecast(data(), {}).table));
  const ForecastOptions band{.ahead = "0.1,0.2", .level = 0.5, .quantiles = {0.01, 0.99}};
  EXPECT_EQ(output("driftline forecast model data.csv --ahead 0.1,0.2 --level 0.5 --quantiles 0.01 "
                   "--quantiles 0.99"),
            to_csv(model().forecast(data(), band).table));
  EXPECT_EQ(output("driftline sample model data.csv --until 0.5 --times 0.6,1 --draws 3 --seed 2"),
            to_csv(model().sample_paths(data(),
                                        {.times = "0.6,1", .until = 0.5, .seed = 2, .draws = 3})));
  EXPECT_EQ(output("driftline fill model data.csv --times 0.25 --level 0.5"),
            to_csv(model().fill(data(), {.times = "0.25", .level = 0.5}).table));

  write("feed.csv", "time,x\n0,1\n");
  const std::string flags = " --ahead 0.5 --level 0.5 --quantiles 0.99";
  EXPECT_EQ(output("driftline track model" + flags + " <feed.csv | cut -d, -f2-"),
            output("driftline forecast model feed.csv" + flags));
}

TEST_F(Requests, ScoredRowsGoToTheirOwnFile) {
  fit_linear();
  const Evaluation scored = model().evaluate(data(), {.until = 0.5, .rows = true});
  EXPECT_EQ(output("driftline evaluate model data.csv --until 0.5 --rows rows.csv --json"),
            to_json(scored) + "\n");
  EXPECT_EQ(read("rows.csv"), to_csv(scored.rows.value_or(Table())));

  const Evaluation crossed = cross_validate(data(), {.model = ModelType::linear},
                                            {.folds = 2, .until = 0.5, .rows = true});
  EXPECT_EQ(output("driftline cross-validate data.csv --set model=linear --folds 2 --until 0.5 "
                   "--rows - --out report --json"),
            to_csv(crossed.rows.value_or(Table())));
  EXPECT_EQ(read("report"), to_json(crossed) + "\n");

  const std::string evaluate = "driftline evaluate model data.csv";
  EXPECT_THAT(refusal(evaluate + " --rows data.csv"), HasSubstr("overwrite the input"));
  for (const char* flags :
       {" --rows -", " --rows new --out ./new", " --rows rows.csv >>rows.csv"}) {
    EXPECT_THAT(refusal(evaluate + flags), HasSubstr("one place")) << flags;
  }
}

TEST_F(Requests, ThatCannotBeServedNameTheCause) {
  fit_linear();
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"forecast model data.csv --level 95", "--level is"},
           {"forecast model data.csv --times 1 --ahead 1", "--times and --ahead"},
           {"forecast model data.csv --times \"$UNSET\"", "No times"},
           {"forecast model data.csv --ahead \"$UNSET\"", "not a lead"},
           {"sample model data.csv --times 0", "before the last measurement"},
           {"sample model data.csv --draws 100000000", "million cells"},
           {"track model --ahead 1 --quantiles 1", "--quantiles"},
           {"cross-validate data.csv --folds 1", "--folds"},
           {"fates model data.csv --label id --times 1", "snapshots"},
           {"drift model data.csv --noise", "noise"}}) {
    EXPECT_THAT(refusal("driftline " + command), HasSubstr(cause)) << command;
  }
}

TEST_F(Requests, AnEquationIsPrintedWithItsStandardErrors) {
  EXPECT_THAT(
      output("driftline simulate cir --count 40 --out data.csv\n"
             "driftline fit data.csv --out model --set model=sde --set degree=1"),
      AllOf(HasSubstr("dx/dt = "), HasSubstr("noise of x = "), HasSubstr("standard error")));
}

TEST_F(Requests, ForSnapshotsGiveWhatTheLibraryGives) {
  output(R"(driftline simulate linear --count 40 --times 0,0.2 --out plain.csv
awk -F, '{ print $0 "," (NR == 1 ? "arm,side,rate" : NR % 2 "," ($3 > 0 ? "high" : "low") "," $2 / 10) }' \
  plain.csv >data.csv)");
  const Outcome fitted =
      run("driftline fit data.csv --out model --columns x1,x2 --covariates arm --growth rate "
          "--set steps=2 --set drift=affine");
  EXPECT_THAT(fitted.err, AllOf(HasSubstr("conditions   arm"), HasSubstr("growth       rate")));
  EXPECT_THAT(fitted.out, HasSubstr("growth       given"));
  EXPECT_THAT(output("driftline evaluate model data.csv"), HasSubstr("  arm=1"));
  EXPECT_EQ(output("driftline fates model data.csv --label side --times 0.2 --seed 1"),
            to_csv(model().fates(data(), {.label = "side", .times = "0.2", .seed = 1})));
  EXPECT_EQ(output("driftline drift model data.csv --noise"), to_csv(model().noise(data())));
  EXPECT_EQ(output("driftline drift model data.csv --growth"), to_csv(model().growth(data())));
  EXPECT_THAT(refusal("driftline sample model data.csv --times 1 --draws 3"),
              AllOf(HasSubstr("--draws"), HasSubstr("for paths"), Not(HasSubstr("--set"))));
}

}  // namespace
}  // namespace driftline
