// Tables as instruments, databases and libraries export them.

#include "table/helpers.hpp"

namespace driftline::table {
namespace {

Numbers times_of(const Names& texts, const TableOptions& options = {}) {
  const auto row = [&](int i) { return "\"" + texts[i] + "\"," + std::to_string(0.5 + noise(i)); };
  return arranged(lines("time,x", static_cast<int>(texts.size()), row), options).times;
}

std::string time_refusal(const Names& texts) {
  return refusal_of([&] { return times_of(texts); });
}

constexpr double k_2024 = 19723 * k_day;

TEST(Exports, ATimerPassesFromMinutesToHours) {
  EXPECT_EQ(times_of({"0:00", "57:30", "1:00:00", "1:02:30"}), (Numbers{0, 3450, 3600, 3750}));
  EXPECT_EQ(times_of({"10:00", "10:00:30", "10:01"}), (Numbers{36000, 36030, 36060}));
  EXPECT_THAT(time_refusal({"0:00", "0:30", "1:00:00"}), HasSubstr("`time_format=%M:%S`"));
  const Schema schema = arranged("time,x\n0:00,1\n57:30,2\n1:00:00,4").schema;
  EXPECT_EQ(arrange(read_csv("time,x\n2:30,1"), schema, {}).times, Numbers{150});
}

TEST(Exports, DigitsNeverBecomeFalseGaps) {
  EXPECT_EQ(arranged("ds,y\n2024010123,1.5\n2024010200,2").times,
            (Numbers{k_2024 + 23 * 3600, k_2024 + k_day}));
  const Names days = {"240130", "240131", "240201"};
  EXPECT_THAT(time_refusal(days), HasSubstr("`time_format=%y%m%d`"));
  EXPECT_EQ(times_of(days, {.time_format = "%y%m%d"})[2], k_2024 + 31 * k_day);
  EXPECT_EQ(times_of(days, {.time_format = "%f"})[2], 240201);
  EXPECT_THAT(time_refusal({"0845", "1130", "1410"}), HasSubstr("`time_format=%H%M`"));
  EXPECT_THAT(time_refusal({"830", "845", "900", "915"}), HasSubstr("`time_format=%H%M`"));
  EXPECT_THAT(time_refusal({"30012024", "31012024", "01022024", "02022024"}), HasSubstr("%d%m%Y"));
  EXPECT_EQ(times_of({"845", "900"}, {.time_format = "%H%M"}), (Numbers{31500, 32400}));
  EXPECT_EQ(times_of({"0", "10", "20", "50", "100"}).back(), 100);
  EXPECT_EQ(times_of({"0", "5", "10", "15", "30", "45", "120", "240"}).back(), 240);
  EXPECT_EQ(times_of({"1998", "1999", "2000", "2001"}).back(), 2001);
}

TEST(Exports, FurtherFormsOfTimeAreReadAndWritten) {
  const auto check = [](const std::string& text, double time, const TableOptions& options = {}) {
    const Dataset data = arranged("time,x\n" + text + ",1", options);
    EXPECT_EQ(data.times, Numbers{time}) << text;
    EXPECT_EQ(format_time(time, data.schema.time_form), text);
    EXPECT_EQ(parse_time(text, data.schema), time) << text;
  };
  check("2024 W01", k_2024);
  check("2020-W53-5", 18628 * k_day);
  check("Jan-24", k_2024);
  check("2024-01-01t10:00:00z", k_2024 + 36000);
  check("-00:30:00", -1800);
  check("24/01/02 03h", k_2024 + k_day + 3 * 3600, {.time_format = "%y/%m/%d %Hh"});
  EXPECT_EQ(times_of({"2024-032"}, {.time_format = "%Y-%j"}), Numbers{k_2024 + 31 * k_day});
  EXPECT_EQ(times_of({"-1 days +23:00:00", "2:00:00", "1 day, 0:00:01", "2.00:00:00"}),
            (Numbers{-3600, 7200, k_day + 1, 2 * k_day}));
  EXPECT_EQ(times_of({"-1h", "0", "1h 30min", "2d"}), (Numbers{-60, 0, 90, 2880}));
  EXPECT_THAT(time_refusal({"2021-W53"}), HasSubstr("calendar"));
  EXPECT_THAT(time_refusal({"Jan-05", "Jan-06", "Jan-07"}), HasSubstr("or a day"));
  EXPECT_THAT(time_refusal({"1 v 24", "2 v 24", "3 v 24"}),
              AllOf(HasSubstr("such as \"1 v 24\""), HasSubstr("`time_format`")));
}

TEST(Exports, MonthEndsStayMonthEnds) {
  const auto last = [](const std::string& rows) {
    const Schema schema = arranged("date,x\n" + rows).schema;
    return format_time(parse_times("2023-06-30:2023-08-31:1mo", schema).back(), schema.time_form);
  };
  EXPECT_EQ(last("2023-03-31,1\n2023-04-30,2"), "2023-08-31");
  EXPECT_EQ(last("2023-03-30,1\n2023-04-30,2"), "2023-08-30");
}

TEST(Exports, APointThatMayMarkThousandsAsks) {
  EXPECT_THAT(refusal("time;x\n0;1.250\n1;1.100"), HasSubstr("`decimal=comma`"));
  EXPECT_THAT(refusal("time\tx\n0\t1.250\n1\t980"), HasSubstr("\"1.250\""));
  EXPECT_EQ(arranged("time;x\n0;1.250\n1;0.100").values, (Numbers{1.25, 0.1}));
  EXPECT_EQ(arranged("time,x\n0,1.250\n1,2").values, (Numbers{1.25, 2}));
  const TableOptions later = table_options(arranged("time;x\n0;1,5\n1;2").schema);
  EXPECT_EQ(read_csv("time;x\n0;1.250", later).columns[1].cells[0], 1250);
  EXPECT_EQ(read_csv("time;x\n0;1.25", later).columns[1].cells[0], 1.25);
}

TEST(Exports, HeadersOfSeveralRows) {
  const auto names = [](const std::string& text, const TableOptions& options = {}) {
    const std::string rows = rows_of(text, options);
    return rows.substr(0, rows.find('\n'));
  };
  const std::string rows = "2024-01-02,1.5,2\n2024-01-03,2.5,7";
  EXPECT_EQ(names("Price,Close,High\nTicker,A,A\nDate,,\n" + rows), "time,Close,High");
  EXPECT_EQ(names("Price,Close,Close\nTicker,A,B\nDate,,\n" + rows), "time,Close A,Close B");
  EXPECT_EQ(names(",left,right\ndate,x,x\n" + rows), "time,left x,right x");
  EXPECT_EQ(names("TOA5,a,b,c\ndate,u,v\nTS,m,s\n,Avg,Avg\n" + rows), "time,u,v");
  EXPECT_EQ(names("day,p,q\nwhen,u,v\n" + rows, {.header = 2}), "time,u,v");
  EXPECT_EQ(rows_of("#YY MM DD hh mm WSPD\n#yr mo dy hr mn m/s\n2024 01 01 00 10 4.5\n"),
            "time,WSPD\n1704067800,4.5\n");
}

TEST(Exports, RowsOfDataAreNeverPassedOver) {
  EXPECT_EQ(
      rows_of("id,time,x,y\na,Day 0,NA,u\na,Day 1,1.5,u\nb,Day 0,3,v\nb,Day 1,4,v\nc,Day 0,1,v")
          .find("\na,0,"),
      17U);
  EXPECT_EQ(arranged("id,time,x\n# 1,0,5\n# 1,1,6\nA3,0,1\nA3,1,3").ids, (Names{"# 1", "A3"}));
  EXPECT_EQ(arranged("id,time,x\n# 1,0,5\n# 1,1,6\n3,0,1\n3,1,3").ids, Names{"3"});
  EXPECT_EQ(rows_of("time,x\n0,#NAME?\n1,#WERT!\n2,Err:502\n3,####\n4,7"), "time,x\n4,7\n");
  const Table table = read_csv(R"(time,note,path
0,"say \"hi\", 5\"","C:\"
1,"b","c")");
  EXPECT_EQ(table.columns[1].labels[0], R"(say "hi", 5")");
  EXPECT_EQ(table.columns[2].labels[0], R"(C:\)");
}

TEST(Exports, TimesMayBeColumns) {
  const std::string text = "site,size,Day 0,Day 7,Day 14\nb,2,1,,3\na,5,4,5,7";
  const std::string rows =
      "site,time,value,size\na,0,4,5\na,7,5,5\na,14,7,5\nb,0,1,2\nb,7,,2\nb,14,3,2\n";
  EXPECT_EQ(rows_of(text), rows);
  EXPECT_EQ(rows_of("Report,,,,\nland,1990,1991,1992,1993\na,1,2,4,3"),
            "land,time,value\na,1990,1\na,1991,2\na,1992,4\na,1993,3\n");
  const Schema schema = arranged(text).schema;
  EXPECT_EQ(to_csv(to_table(arrange(read_csv(text), schema, table_options(schema)))), rows);
  EXPECT_THAT(refusal("name,x1,x2,x3\na,1,2,3\nb,2,3,5"), HasSubstr("`time`"));
}

TEST(Exports, BytesAreTextInTheNamedEncoding) {
  EXPECT_THAT(refusal("time,\xb0\n0,1"), HasSubstr("`encoding=windows-1252`"));
  EXPECT_THAT(refusal("\x89PNG\r\n\x1a\n"), HasSubstr("not a text table"));
#ifndef __EMSCRIPTEN__
  EXPECT_EQ(rows_of("time,\x80\n0,1", {.encoding = "windows-1252"}), "time,\u20ac\n0,1\n");
  EXPECT_THAT(refusal("time,\xff\n0,1", {.encoding = "utf-8"}), HasSubstr("byte 6"));
#endif
}

TEST(Exports, AnUndatedRowGivesCovariates) {
  EXPECT_EQ(rows_of("id,time,age,x\n1,,50,\n1,3,,7\n1,4,,8\n2,5,,1\n2,6,,3\n2,,60,"),
            "id,time,x,age\n1,3,7,50\n1,4,8,\n2,5,1,60\n2,6,3,\n");
}

TEST(Exports, SlipsOfTypingStopTheFit) {
  EXPECT_THAT(refusal("id,time,x\nab,0,1\nab,1,2\nAb,2,4\nAb,3,3"), HasSubstr("letter case"));
  EXPECT_EQ(arranged("id,time,x\na,0,1\na,1,2\nA,0,4\nA,1,3", {.id = "id"}).groups(), 2U);
  EXPECT_THAT(refusal("id,time,x\nZo\u00eb,0,1\nZo\u00eb,1,2\nZoe\u0308,2,4"),
              HasSubstr("Unicode"));
  const auto text = lines("id,time,x,weight", 20, [](int i) {
    return cells(i / 4, i % 4, noise(i), i == 9 ? 26 : 60 + i / 4);
  });
  EXPECT_THAT(refusal(text), HasSubstr("is \"26\" for \"2\" at time 1"));
}

TEST(Exports, ACovariateMayNotTellWhenItsPathEnds) {
  const auto text = lines("id,time,x,age,survived", 120, [](int i) {
    const int id = i / 3;
    const double end = 100 + 900 * noise(id);
    return cells(id, (i % 3) * end / 2, noise(i + 500), 40 + 30 * noise(id + 100),
                 (end + 200 * noise(id + 200)) / 365);
  });
  EXPECT_THAT(refusal(text),
              AllOf(HasSubstr("\"survived\" gives away"), HasSubstr("`covariates`")));
  EXPECT_EQ(arranged(text, {.covariates = Names{"age"}}).schema.covariates, Names{"age"});
}

TEST(Exports, NumberedCellsAreSnapshots) {
  const auto table = [](const std::string& name, bool tracked) {
    return lines(name + ",time,x,bio_rep", 150, [&](int i) {
      return cells(1 + i % 50, i / 50, (i - i % 50) + noise(tracked ? i % 50 : i),
                   1 + static_cast<int>(3 * noise(i + 999)));
    });
  };
  for (const std::string name : {"cell_id", "cell", "Cell number"}) {
    const Schema schema = arranged(table(name, false)).schema;
    EXPECT_EQ(schema.kind, Kind::snapshots) << name;
    EXPECT_EQ(schema.coordinates, Names{"x"}) << name;
  }
  EXPECT_EQ(arranged(table("cell_id", true)).schema.kind, Kind::paths);
  const auto shared_start = [](int i) { return cells(i % 50, i / 50, i < 50 ? 1.1 : noise(i)); };
  EXPECT_EQ(arranged(lines("id,time,x", 100, shared_start)).schema.kind, Kind::paths);
  EXPECT_THAT(refusal(table("id", false)), HasSubstr("`kind=snapshots`"));
}

TEST(Exports, TwoRowsThatCouldEachBeTheNamesAreAskedAbout) {
  const std::string rows = "\n2020-01-01,1.5\n2020-01-02,2.5\n2020-01-03,3.1";
  EXPECT_THAT(refusal("Run 1,Sensor A\nwhen,heat" + rows), HasSubstr("`header`"));
  EXPECT_EQ(arranged("Run 1,Sensor A\nwhen,heat" + rows, {.header = 2}).schema.coordinates,
            Names{"heat"});
  EXPECT_EQ(arranged("when,heat\nUTC,J/kg" + rows).schema.coordinates, Names{"heat"});
}

TEST(Exports, RangesOfANumericCovariateAreNoSecondCovariate) {
  std::string csv = "id,time,score,range,group,y\n";
  for (int id = 0; id < 10; ++id) {
    const std::string cells =
        "," + std::to_string(id) + (id < 5 ? ",< 5" : ",>= 5") + (id % 2 == 0 ? ",g1," : ",g2,");
    for (const char* time : {"0", "1"}) {
      (((csv += "s" + std::to_string(id) + ",") += time) += cells + time) += ".5\n";
    }
  }
  EXPECT_EQ(arranged(csv).schema.covariates, Names({"score", "group=g1", "group=g2"}));
}

TEST(Exports, TimesAsColumnsMayHaveUnitsAndRemarks) {
  EXPECT_EQ(arranged("name,0,1,2,4\nunit,mg,mg,mg,mg\na,1.5,2,3,4\nb,2.5,3,4,6").ids,
            Names({"a", "b"}));
  EXPECT_EQ(
      arranged("site,mouse,remark,0,1,2\nA,m1,ok,1.5,2,3\nA,m2,ok,2.5,3,4\nB,m1,ill,2.5,3,5").ids,
      Names({"A m1", "A m2", "B m1"}));
}

}  // namespace
}  // namespace driftline::table
