#include "table/helpers.hpp"

namespace driftline::table {
namespace {

const char* const k_records =
    "ID,TIME,AMT,RATE,ADDL,II,EVID,MDV,DV\n"
    "1,0,100,0,2,12,1,1,0\n1,12,0,0,0,0,0,0,5\n1,13,0,0,0,0,0,1,-99\n"
    "2,0,60,20,1,2,1,1,.\n2,4,.,.,.,.,0,0,7\n";

std::string plan(const std::string& training, const std::string& text,
                 const TableOptions& options = {}) {
  const Schema schema = schema_from_json(schema_to_json(arranged(training, options).schema));
  return to_csv(to_table(arrange(read_csv(text), schema, table_options(schema))));
}

TEST(Dosing, RepeatsAndOverlappingInfusionsAreWrittenOut) {
  EXPECT_EQ(rows_of(k_records),
            "ID,time,DV,RATE,AMT\n1,0,,0,100\n1,12,5,0,100\n1,13,,0,\n1,24,,0,100\n"
            "2,0,,20,0\n2,2,,40,\n2,3,,20,\n2,4,7,20,\n2,5,,0,\n");
  EXPECT_EQ(arranged(k_records).schema.infusion, "RATE");
  EXPECT_EQ(rows_of(k_records, {.columns = {"DV"}, .covariates = Names{"RATE"}, .events = {"AMT"}}),
            rows_of(k_records));
}

TEST(Dosing, APlanNeedsOnlyItsDoses) {
  EXPECT_EQ(plan(k_records, "id,time,amt\na,0,50\nb,0,0"),
            "id,time,DV,RATE,AMT\na,0,,0,50\nb,0,,0,0\n");
  EXPECT_EQ(plan(k_records, "ID,TIME,AMT,DUR\na,1,50,2"),
            "ID,time,DV,RATE,AMT\na,1,,25,0\na,3,,0,\n");
  EXPECT_THAT(refusal_of([] { return plan(k_records, "ID,TIME,dose,DV\na,0,50,1"); }),
              HasSubstr("\"dose\""));
  const std::string boluses = "id,time,dose,conc\n1,0,5,\n1,1,,2\n1,2,,1";
  EXPECT_EQ(plan(boluses, "id,time,dose,addl,ii\n1,0,5,1,8", {.events = {"dose"}}),
            "id,time,conc,dose\n1,0,,5\n1,8,,5\n");
  EXPECT_THAT(refusal_of([&] { return plan(boluses, "id,time,dose,rate\n1,0,5,1"); }),
              HasSubstr("boluses alone"));
}

TEST(Dosing, ASteadyStateIsTwentyEarlierDosesThatKnowTheCovariates) {
  const std::string rows =
      "1,0,10,6,70,\n1,1,,,70,3\n1,30,20,6,70,\n1,31,,,70,6\n2,0,10,,50,\n2,1,,,50,1";
  const Dataset data = arranged("id,time,dose,interval,wt,conc\n" + rows);
  EXPECT_EQ(data.times[0], -120);
  EXPECT_EQ(data.row(0)[1], 70);
  EXPECT_THAT(to_csv(to_table(data)),
              HasSubstr("1,1,3,70,\n1,6,,,20\n1,12,,,20\n1,18,,,20\n1,24,,,20\n1,30,,70,20\n"));
  EXPECT_EQ(arranged("ID,TIME,AMT,SS,II,DV\n1,0,10,1,6,0\n1,1,0,0,0,3").times.size(), 22U);
}

TEST(Dosing, RowsOfAnInfusionMayMeasureToo) {
  EXPECT_EQ(rows_of("id,time,conc,Rate,Amt\n1,0,,7,2.1\n1,0.3,4,7,4.90001\n1,1,6,0,0\n1,2,3,0,0"),
            "id,time,conc,Rate,Amt\n1,0,,7,0\n1,0.3,4,7,\n1,1,6,0,\n1,2,3,0,\n");
}

TEST(Dosing, BesideClockTimesIntervalsAreHours) {
  EXPECT_EQ(arranged("ID,TIME,AMT,ADDL,II,DV\n1,8:00,5,1,2,0\n1,9:00,0,0,0,3").times,
            (Numbers{8 * 3600, 9 * 3600, 10 * 3600}));
}

TEST(Dosing, WhatDerivesFromTheMeasurementIsNoInput) {
  const Schema schema = arranged(
                            "ID,TIME,AMT,DV,LNDV,WT\n1,0,5,0,0,70\n1,1,0,3,1.1,70\n1,2,0,2,0.7,"
                            "70\n2,0,5,0,0,60\n2,1,0,4,1.4,60")
                            .schema;
  EXPECT_EQ(schema.coordinates, Names{"DV"});
  EXPECT_EQ(schema.covariates, Names{"WT"});
}

TEST(Dosing, WhatCannotBeHonouredIsRefusedByName) {
  const auto with = [](const std::string& name, const std::string& dose,
                       const std::string& sample) {
    return refusal("ID,TIME,AMT,DV," + name + "\n1,0,5,0,1\n1,1,0,3,0\n1,2,5,0," + dose +
                   "\n1,3,0,2," + sample);
  };
  EXPECT_THAT(with("CMT", "2", "0"), AllOf(HasSubstr("\"CMT\""), HasSubstr("one route")));
  EXPECT_EQ(with("CMT", "1", "2"), "(accepted)");
  EXPECT_THAT(with("EVID", "4", "0"), HasSubstr("resets"));
  EXPECT_THAT(with("RATE", "-2", "0"), HasSubstr("\"RATE\" is \"-2\""));
  EXPECT_THAT(with("CENS", "0", "1"), HasSubstr("censored"));
  EXPECT_THAT(with("ADDL", "0", "0"), HasSubstr("II"));
  EXPECT_THAT(with("II", "0", "0"), HasSubstr("ADDL or SS"));
  EXPECT_THAT(refusal("ID,TIME,AMT,DV,CMT\n1,0,5,0,1\n1,1,0,3,2\n1,1,0,3,3"), HasSubstr("\"CMT\""));
  EXPECT_THAT(refusal("ID,TIME,AMT,SS,II,DV\n1,0,10,1,6,0\n1,1,0,0,0,3\n1,6,20,1,6,0"),
              HasSubstr("\"SS\""));
  EXPECT_THAT(refusal_of([] { return arranged("ID,TIME,AMT,ADDL,II,DV\n1,0,1,1e12,1,0"); },
                         ErrorCode::limit),
              HasSubstr("ADDL"));
}

TEST(Dosing, ADoubtfulDoseColumnAsks) {
  const std::string renamed = "ID,TIME,MG,EVID,DV\n1,0,5,1,0\n1,1,0,0,3";
  EXPECT_THAT(refusal(renamed), HasSubstr("`events`"));
  EXPECT_EQ(rows_of(renamed, {.events = {"MG"}}), "ID,time,DV,MG\n1,0,,5\n1,1,3,\n");
  EXPECT_THAT(refusal("id,time,dose,y\n1,0,5,1\n1,1,10,2"), HasSubstr("may hold doses"));
  EXPECT_EQ(arranged("id,time,dose,y\n1,0,5,1\n1,1,5,2\n2,0,9,1\n2,1,9,3").schema.covariates,
            Names{"dose"});
  EXPECT_EQ(arranged("time,amt\n0,5\n1,0\n2,7").schema.coordinates, Names{"amt"});
}

}  // namespace
}  // namespace driftline::table
