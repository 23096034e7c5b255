#include <cmath>

#include "cli/shell.hpp"
#include "driftline/driftline.hpp"

namespace driftline {
namespace {

using Commands = Shell;

TEST_F(Commands, HelpVersionAndBadUsage) {
  EXPECT_EQ(output("driftline --version"), "driftline " + std::string(version()) + "\n");
  EXPECT_THAT(output("driftline --help"), HasSubstr("forecast"));
  EXPECT_THAT(output("driftline simulate --help"), HasSubstr("pendulum"));
  EXPECT_THAT(refusal("driftline", 2), HasSubstr("inspect"));
  EXPECT_THAT(refusal("driftline fit data.csv", 2), HasSubstr("--out"));
  EXPECT_THAT(refusal("driftline fitt", 2), HasSubstr("fitt"));
}

TEST_F(Commands, BadInputIsNamed) {
  write("data.csv", "time,x\n0,1\n1,2,3\n");
  write("options.json", "{\"steps\": -1}");
  EXPECT_THAT(refusal("driftline fit absent.csv --out model"), HasSubstr("absent.csv"));
  EXPECT_THAT(refusal("driftline fit data.csv --out model"), HasSubstr("data.csv: Line 3"));
  EXPECT_THAT(refusal("driftline fit data.csv --out model --set stepz=1"), HasSubstr("stepz"));
  EXPECT_THAT(refusal("driftline fit data.csv --out model --set steps"), HasSubstr("KEY=VALUE"));
  EXPECT_THAT(refusal("driftline fit data.csv --out model --options options.json"),
              AllOf(HasSubstr("options.json"), HasSubstr("steps")));
  EXPECT_THAT(refusal("driftline forecast data.csv data.csv --times 1"), HasSubstr("model file"));
  EXPECT_THAT(refusal("driftline simulate planets"), HasSubstr("planets"));
  EXPECT_EQ(files(), (std::set<std::string>{"data.csv", "options.json"}));
}

TEST_F(Commands, ACountWithALeadingZeroIsDecimal) {
  EXPECT_EQ(output("driftline simulate ou --count 010"),
            output("driftline simulate ou --count 10"));
}

TEST_F(Commands, ASlipIsNotPassedOver) {
  fit_briefly("gbm");
  EXPECT_THAT(refusal("driftline evaluate model data.csv --until \"$UNSET\""),
              HasSubstr("not a time"));
  EXPECT_THAT(refusal("driftline forecast model model --times 1"), HasSubstr("not a table"));
  EXPECT_THAT(refusal("driftline forecast model data.csv --times 1 --set steps=1", 2),
              HasSubstr("steps=1"));
  EXPECT_THAT(refusal("driftline fit data.csv --out /dev/stdout"), HasSubstr("name a file"));
  EXPECT_THAT(refusal("driftline inspect ."), HasSubstr("cannot read ."));
}

TEST_F(Commands, TheOptionThatARefusalAsksForCanBeGiven) {
  write("series.csv", "time,x,file\n5,1.5,b\n6,2.5,b\n7,2,b\n0,3,a\n1,1,a\n2,4,a\n");
  output("driftline fit series.csv --out model --set kind=paths --set steps=2 --covariates ''");
  const std::string forecast = "driftline forecast model series.csv --times 7";
  EXPECT_THAT(refusal(forecast), HasSubstr("--set kind=paths"));
  EXPECT_THAT(output(forecast + " --set kind=paths"), HasSubstr("\n7,2,2,2\n"));

  write("start.csv", "id;time;x\na;0;1,500\n");
  const std::string truth = "driftline truth gbm start.csv --times 0";
  EXPECT_THAT(refusal(truth), HasSubstr("--decimal comma"));
  EXPECT_THAT(output(truth + " --decimal comma"), HasSubstr("\na,0,1.5"));
}

TEST_F(Commands, TruthIsTheClosedForm) {
  const Table table =
      read_csv(output("printf 'id,time,x\\n7,0,1\\n' | driftline truth gbm - --times 0.5"));
  EXPECT_NEAR(table.columns.at(2).cells.at(0), std::pow(1.02, 50), 1e-6);
}

TEST_F(Commands, ForecastsAsTheLibraryDoes) {
  fit_briefly("paired-bm");
  const Table data = read_csv(read("data.csv"));
  const Model model = fit(data, {.steps = 4, .width = 8});
  EXPECT_TRUE(read("model") == model.save());
  const Forecast forecast = model.forecast(data, {.times = "0.5:1:0.25", .until = 0.5});
  EXPECT_EQ(output("driftline forecast model - --times 0.5:1:0.25 --until 0.5 <data.csv"),
            to_csv(forecast.table));
  EXPECT_EQ(output("driftline evaluate model data.csv --json"),
            to_json(model.evaluate(data)) + "\n");
  EXPECT_THAT(
      output("driftline evaluate model data.csv --until 0 --truth paired-bm"),
      AllOf(HasSubstr("by coordinate"), HasSubstr("by lead time"), HasSubstr("last-value")));
  EXPECT_THAT(output("driftline inspect model"), HasSubstr("30 paths"));
}

TEST_F(Commands, TheModelRemembersHowToReadTheTable) {
  std::string text = "Tier;Datum;Gewicht;Dosis\r\n";
  for (int row = 0; row < 40; ++row) {
    text += "0" + std::to_string(row / 8) + ";" + std::to_string(11 + row % 8) + ".03.2024;" +
            (row % 7 == 3 ? "-200" : std::to_string(row % 11) + ",5") +
            (row % 8 == 1 ? ";2\r\n" : ";\r\n");
  }
  write("data.csv", text);
  output(
      "driftline fit data.csv --out model --id Tier --events Dosis --missing -200 --set steps=2 "
      "--set horizon=3d");
  write("later.csv", "gewicht,datum,tier\n4.5,01.04.2024,007\n-200,02.04.2024,007\n");
  const std::string forecast =
      output("driftline forecast model later.csv --times 01.04.2024:02.04.2024:1d");
  EXPECT_THAT(
      forecast,
      AllOf(StartsWith("tier,datum,Gewicht,Gewicht_lower,Gewicht_upper\n007,01.04.2024,4.5,"),
            HasSubstr("\n007,02.04.2024,")));
  EXPECT_GT(read_csv(forecast).columns.at(2).cells.at(1), -50);
  EXPECT_THAT(run("driftline forecast model later.csv --times 01.05.2024").err,
              HasSubstr("horizon of 3 d;"));
}

TEST_F(Commands, TrackAgreesWithForecastAndOutlivesABadLine) {
  fit_briefly("gbm");
  write("feed.csv", "id,time,x\na,0,1\nb,0,1.5\na,0.1,oops\n\na,0.2,1.4\n");
  const Outcome outcome = run("driftline track model --ahead 0.1 <feed.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("line 4"), HasSubstr("oops")));
  EXPECT_THAT(outcome.out, AllOf(StartsWith("id,as_of,time,x,x_lower,x_upper\na,0,0.1,"),
                                 HasSubstr("\nb,0,0.1,"), HasSubstr("\na,0.2,0.3,")));
  const Table batch =
      read_csv(output("driftline forecast model feed.csv --missing oops --times 0.3"));
  EXPECT_NEAR(read_csv(outcome.out).columns.at(3).cells.at(2), batch.columns.at(2).cells.at(0),
              1e-5);
}

TEST_F(Commands, MessagesSpellOptionsAsTheyAreTyped) {
  write("data.csv", "date,x,y\n01/02/2024,1,1\n02/02/2024,$5,2\n03/02/2024,3,4\n");
  EXPECT_THAT(refusal("driftline inspect data.csv"), HasSubstr("Give --date-order day-first or"));
  EXPECT_THAT(refusal("driftline inspect data.csv --date-order day-first"),
              HasSubstr("--missing '$5' if"));
  EXPECT_THAT(refusal("driftline inspect data.csv --set steps=0"), HasSubstr("--set steps is"));
  EXPECT_THAT(output("driftline inspect data.csv --date-order day-first --columns y --json"),
              HasSubstr("not among --columns"));
}

TEST_F(Commands, TrackReadsCellsAsTheTrainingTableWasRead) {
  write("data.csv", "time;x;y\n0;1.200;1\n1;1.300;2\n2;1.250;4\n3;1.280;3\n");
  output("driftline fit data.csv --out model --decimal comma --set steps=2");
  const auto track = [&](const std::string& feed) {
    write("feed.csv", feed);
    return output("driftline track model --ahead 1 <feed.csv");
  };
  EXPECT_EQ(track("time;x;y\n0;1.234;None\n1;None;2,5\n"), track("time,x,y\n0,1234,\n1,,2.5\n"));
}

TEST_F(Commands, TrackAnswersBeforeItsInputEnds) {
  fit_briefly("gbm");
  EXPECT_THAT(output(R"(mkfifo in out
driftline track model --ahead 0.5 <in >out &
exec 3>in 4<out
printf 'time,x\n0,1\n' >&3
head -n 2 <&4)"),
              HasSubstr("\n0,0.5,"));
}

TEST_F(Commands, SnapshotReportsLabelTheirFigures) {
  output("driftline simulate linear --count 30 --out data.csv");
  EXPECT_THAT(
      output(
          "driftline fit data.csv --out model --set steps=4 --set drift=affine --set sigma=1.25"),
      AllOf(HasSubstr("drift"), HasSubstr("1.25, 1.25")));
  EXPECT_THAT(output("driftline evaluate model data.csv"),
              AllOf(HasSubstr("floor"), HasSubstr("by splitting"), HasSubstr("W1 by coordinate")));
  const Table paths = read_csv(output("driftline sample model data.csv --times 0:0.1:0.05"));
  EXPECT_EQ(paths.columns.at(0).cells.size(), 3U * 30);
  EXPECT_THAT(run("echo 0,1, | cat data.csv - | driftline sample model - --times 0").err,
              HasSubstr("Left out 1 point"));
  EXPECT_THAT(refusal("driftline track model --ahead 1"), HasSubstr("paths"));
}

// Runs the blocks fenced as sh, in order. A block fenced as text is what the one before prints
// last.
class Manual : public Shell, public testing::WithParamInterface<const char*> {};

TEST_P(Manual, ExamplesRun) {
  std::istringstream page(read(std::string(DOCS "/") + GetParam()));
  std::string printed;
  int examples = 0;
  for (std::string fence; std::getline(page, fence);) {
    if (!fence.starts_with("```")) continue;
    std::string block;
    for (std::string line; std::getline(page, line) && line != "```";) (block += line) += '\n';
    if (fence == "```sh") {
      printed = output(block);
      ++examples;
    } else if (fence == "```text") {
      EXPECT_THAT(printed, testing::EndsWith(block));
    }
  }
  EXPECT_GT(examples, 0);
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual,
                         testing::Values("../README.md", "choosing.md", "tables.md",
                                         "command-line.md", "examples.md"));

}  // namespace
}  // namespace driftline
