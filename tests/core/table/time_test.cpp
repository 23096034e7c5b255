#include "table/helpers.hpp"

namespace driftline::table {
namespace {

constexpr double k_jan_31 = 1706659200;  // date -ud 2024-01-31 +%s

Dataset with_times(const Names& times, const TableOptions& options = {}) {
  return arranged(lines("time;x", static_cast<int>(times.size()),
                        [&](int i) { return times[i] + ";" + std::to_string(noise(i)); }),
                  options);
}

std::string written(const Schema& schema, const std::string& times) {
  return to_csv({time_columns(parse_times(times, schema), schema)});
}

std::string bad_times(const Schema& schema, const std::string& times) {
  return refusal_of([&] { return parse_times(times, schema); }, ErrorCode::bad_option);
}

TEST(Times, EachFormIsReadAndWrittenBack) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"2024-01-31", k_jan_31},
      {"2024/1/31", k_jan_31},
      {"20240131", k_jan_31},
      {"202402", k_jan_31 + k_day},
      {"202401311830", k_jan_31 + 66600},
      {"20240131183015", k_jan_31 + 66615},
      {"20240131T183015Z", k_jan_31 + 66615},
      {"31/01/2024", k_jan_31},
      {"1/31/24", k_jan_31},
      {"31.01.2024 18:30", k_jan_31 + 66600},
      {"31-Jan-24", k_jan_31},
      {"31 January 2024", k_jan_31},
      {"Jan 31, 2024 6:30 PM", k_jan_31 + 66600},
      {"1/31/2024 12:05:09 AM", k_jan_31 + 309},
      {"2024-01-31T18:30:15.250Z", k_jan_31 + 66615.25},
      {"2024-01-31 00:30:00+01:00", k_jan_31 - 1800},
      {"2024-01-30T19:00-05:00", k_jan_31},
      {"2024-02", k_jan_31 + k_day},
      {"Feb 2024", k_jan_31 + k_day},
      {"2024Q2", k_jan_31 + 61 * k_day},
      {"1969-12-31 23:59:59", -1},
      {"26:10:05", 94205},
      {"1 days 02:10:05", 94205},
      {"Day 7", 7},
      {"E8.5", 8.5},
      {"24h", 24},
  };
  for (const auto& [text, time] : cases) {
    const Dataset data = with_times({text});
    EXPECT_EQ(data.times, Numbers{time}) << text;
    const Schema schema = schema_from_json(schema_to_json(data.schema));
    EXPECT_EQ(format_time(time, schema.time_form), text);
    EXPECT_EQ(parse_times(text, schema), Numbers{time}) << text;
  }
}

TEST(Times, AWeekdayIsPassedOver) {
  EXPECT_EQ(with_times({"Wednesday, January 31, 2024"}).times[0], k_jan_31);
}

TEST(Times, TheWholeColumnSettlesDayAndMonth) {
  EXPECT_EQ(with_times({"01/02/2024", "31/01/2024"}).times, (Numbers{k_jan_31, k_jan_31 + k_day}));
  EXPECT_EQ(with_times({"02/01/2024", "01/31/2024"}).times, (Numbers{k_jan_31, k_jan_31 + k_day}));
  EXPECT_THAT(refusal("date,x\n01/02/2024,1\n02/02/2024,2"), HasSubstr("`date_order"));
  EXPECT_THAT(refusal("date,x\n13/02/2024,1\n02/13/2024,2"), HasSubstr("02/13/2024"));
  const Dataset given = with_times({"01/02/2024"}, {.date_order = DateOrder::day_first});
  EXPECT_EQ(given.times[0], k_jan_31 + k_day);
  EXPECT_EQ(arrange(read_csv("time,x\n02/03/2024,1"), given.schema, {}).times[0],
            k_jan_31 + 31 * k_day);
}

TEST(Times, SeveralColumnsMakeOneTime) {
  const Dataset data = arranged("Date;Time;T\n31/01/2024;18.00.00;2,5\n31/01/2024;19.00.00;3,5\n");
  EXPECT_EQ(data.times[1], k_jan_31 + 19 * 3600);
  EXPECT_EQ(data.schema.coordinates, Names{"T"});
  EXPECT_EQ(written(data.schema, "2024-02-01"), "Date,Time\n01/02/2024,00.00.00\n");
  const Dataset monthly = arranged("year,month,x\n2024,1,0.5\n2024,2,0.7\n");
  EXPECT_EQ(monthly.times[1], k_jan_31 + k_day);
  EXPECT_EQ(written(monthly.schema, "2024-12:2025-01:1mo"), "year,month\n2024,12\n2025,1\n");
}

TEST(Times, ATimeOfSeveralColumnsIsAskedForAsItIsShown) {
  for (const char* text :
       {"year,month,day,hour,x\n2024,1,31,18,1", "year,month,day,hour,minute,x\n2024,1,31,18,0,1",
        "date;hour;x\nJan 31, 2024;18;1"}) {
    const Schema schema = arranged(text).schema;
    const double time = k_jan_31 + 18 * 3600;
    const std::string shown = format_time(time, schema.time_form);
    EXPECT_EQ(parse_times(shown, schema), Numbers{time}) << shown;
    EXPECT_EQ(parse_times(shown + ":" + format_time(time + 3600, schema.time_form) + ":1h", schema),
              (Numbers{time, time + 3600}));
  }
}

TEST(Times, ALengthHasAUnitOnlyForDatesAndClocks) {
  EXPECT_EQ(format_duration(91 * k_day, {"%Y-%m-%d"}), "91 d");
  EXPECT_EQ(format_duration(9000, {"%H:%M"}), "2.5 h");
  EXPECT_EQ(format_duration(9000, {"Day %f"}), "9000");
}

TEST(Times, OffsetsCarryAClockChange) {
  const Dataset data = with_times({"2024-10-27T02:30+02:00", "2024-10-27T02:30+01:00"});
  EXPECT_EQ(data.times[1] - data.times[0], 3600);
  EXPECT_EQ(written(data.schema, "2024-10-28"), "time\n2024-10-28T00:00+01:00\n");
}

TEST(Times, BadOnesAreNamed) {
  EXPECT_THAT(refusal("time,x\n2023-02-29,1"), HasSubstr("2023-02-29"));
  EXPECT_THAT(refusal("time,x\n0,1\n1,2\nsoon,3"), HasSubstr("\"soon\" in row 3"));
  EXPECT_THAT(refusal("time,x\n12h,1\nDay 2,2"), HasSubstr("form"));
  EXPECT_THAT(refusal("time,x\n2024-01-01 10:00Z,1\n2024-01-01 11:00,2"), HasSubstr("time zone"));
  EXPECT_THAT(refusal("time,x\n22:00,1\n23:00,5\n00:00,2\n01:00,7"), HasSubstr("midnight"));
  EXPECT_THAT(refusal("time,x\ninf,1"), HasSubstr("infinite"));
  EXPECT_THAT(refusal("time,x\n0,1\n,2\n,4\n1,3\n,5\n,2"),
              HasSubstr("4 of the 6 rows have no time"));
  EXPECT_THAT(arranged("time,x\n0,1\nNA,2\n1,4").notes, Contains(HasSubstr("1 row with no time")));
  const auto nanoseconds =
      lines("time,x", 50, [](int i) { return cells(1700000000000000000 + 100 * i, noise(i)); });
  EXPECT_THAT(refusal(nanoseconds, {.kind = Kind::paths}), HasSubstr("Subtract"));
  EXPECT_THAT(
      refusal("time,x\n1700000000000000001,1\n1700000000000000002,3", {.kind = Kind::paths}),
      HasSubstr("Subtract"));
}

TEST(Times, TheColumnIsFoundByItsName) {
  for (const char* name : {"t", "Time (s)", "time_h", "TIMESTAMP", "day", "Hours", "dateTime"}) {
    EXPECT_EQ(arranged(std::string("T,") + name + "\n20.5,0\n21.5,1").schema.time, name);
  }
  EXPECT_EQ(arranged(",x\n2024-01-01,1\n2024-01-02,3").schema.coordinates, Names{"x"});
  EXPECT_THAT(refusal("T,x\n20.5,0\n21.5,1"), AllOf(HasSubstr("`time"), HasSubstr("\"T\"")));
  EXPECT_THAT(refusal("day,time,x\n1,8,1\n1,9,2\n2,8,4\n2,9,1"), HasSubstr("More than one"));
  EXPECT_EQ(arranged("date,year,x\n2023-12-31,2023,1\n2024-01-01,2024,3").schema.coordinates,
            Names{"x"});
}

TEST(Times, ARangeHasTheNumbersThatAPersonWrites) {
  const Numbers times = parse_times("0:1:0.01", {});
  ASSERT_EQ(times.size(), 101U);
  for (int i = 0; i <= 100; ++i) EXPECT_EQ(times[i], std::stod(std::to_string(i) + "e-2"));
  EXPECT_EQ(parse_times("-0.3:0.1:0.2", {}), (Numbers{-0.3, -0.1, 0.1}));
  EXPECT_EQ(parse_times("1e-9:3e-9:1e-9", {}), (Numbers{1e-9, 2e-9, 3e-9}));
  EXPECT_EQ(parse_times("1700000000.1:1700000000.3:0.1", {}).back(), 1700000000.3);
  EXPECT_EQ(parse_times("3, 1,2", {}), (Numbers{3, 1, 2}));
  EXPECT_EQ(times_ahead(0.1, "0.2,1", {}), (Numbers{0.3, 1.1}));
  for (const char* bad : {"", "1:0:1", "0:1:0", "0:1", "0,,1", "nan", "0:1:x"}) {
    EXPECT_NE(bad_times({}, bad), "(accepted)") << bad;
  }
  EXPECT_THAT(refusal_of([] { return parse_times("0:1:1e-300", {}); }, ErrorCode::limit),
              HasSubstr("times"));
}

TEST(Times, ARangeOfDatesStepsInUnits) {
  const Schema schema = with_times({"Jan 1 2024"}).schema;
  EXPECT_EQ(written(schema, "Jan 31 2024:2024-03-31:1mo"),
            "time\nJan 31 2024\nFeb 29 2024\nMar 31 2024\n");
  EXPECT_EQ(written(schema, "2024-01-01:2024-01-08:7d"), "time\nJan 1 2024\nJan 8 2024\n");
  EXPECT_EQ(written(schema, "2024-01-01T10:00:2024-01-01T11:30:90min"),
            "time\nJan 1 2024 10:00\nJan 1 2024 11:30\n");
  EXPECT_EQ(parse_times("Jan 31, 2024,Feb 1, 2024", schema), (Numbers{k_jan_31, k_jan_31 + k_day}));
  EXPECT_EQ(times_ahead(10, "0:2h:1h", schema.time_form), (Numbers{10, 3610, 7210}));
  EXPECT_THAT(bad_times(schema, "2024-01-01:2024-01-08:1"), HasSubstr("unit"));
  EXPECT_THAT(bad_times(schema, "5"), HasSubstr("Jan 1 2024"));
  EXPECT_THAT(bad_times(schema, "01/02/2024"), HasSubstr("form"));
}

std::string refusal_by(const Schema& trained, const std::string& text) {
  return refusal_of([&] { return arrange(read_csv(text), trained, {}); });
}

TEST(Times, DatesAndDayNumbersAreNeverTakenForEachOther) {
  const Schema dates = with_times({"2024-03-01"}).schema;
  EXPECT_THAT(refusal_by(dates, "time,x\n45352,1"),
              AllOf(HasSubstr("trained on dates"), HasSubstr("spreadsheet")));
  EXPECT_THAT(bad_times(dates, "45352"), HasSubstr("form"));

  const Dataset serial = with_times({"45352", "45353.5"});
  EXPECT_EQ(serial.times, (Numbers{45352, 45353.5}));
  EXPECT_THAT(serial.notes, Contains(HasSubstr("spreadsheet's dates")));
  EXPECT_EQ(with_times({"0", "45352"}).notes, Names{});
  for (const char* text : {"time,x\n2024-03-01,1", "time,x\n20240229,1\n20240301,2"}) {
    EXPECT_THAT(refusal_by(serial.schema, text), HasSubstr("trained on numbers")) << text;
  }
  EXPECT_THAT(refusal_by(arranged("date,x\n45352,1").schema, "date,x\n20240301,1"),
              HasSubstr("trained on numbers"));
  EXPECT_THAT(bad_times(serial.schema, "2024-03-01"), HasSubstr("form"));
  EXPECT_EQ(arrange(read_csv("time,x\n20000101,1"), serial.schema, {}).times, Numbers{20000101});
}

TEST(Times, DigitsAloneFollowTheCalendar) {
  const Dataset monthly = arranged("month,x\n202312,1\n202401,3");
  EXPECT_EQ(monthly.times[1] - monthly.times[0], 31 * k_day);
  EXPECT_EQ(parse_time(202402.0, monthly.schema), k_jan_31 + k_day);
  EXPECT_EQ(written(with_times({"202401311830"}).schema, "2024-01-31 18:30:15"),
            "time\n20240131183015\n");
  EXPECT_EQ(with_times({"202312", "202313"}).times, (Numbers{202312, 202313}));
  EXPECT_EQ(with_times({"2024013118"}).times, Numbers{1706724000});
  EXPECT_EQ(arranged("day,plot,x\n0,200101,1\n1,200101,3").schema.time, "day");
  EXPECT_THAT(refusal("date,x\n20240131,1\n20240230,2"), HasSubstr("\"20240230\" in row 2"));
}

TEST(Times, FieldsAreNotTakenForOthers) {
  EXPECT_THAT(refusal("time,x\n00:01.5,1\n00:02.0,2"), HasSubstr("`time_format`"));
  EXPECT_THAT(refusal("year,quarter,x\n2023,4,1\n2024,1,2", {.time = "year,quarter"}),
              HasSubstr("cannot be read as the quarter"));
  EXPECT_EQ(arranged("year,quarter,x\n2024,Q2,1", {.time = "year,quarter"}).times[0],
            k_jan_31 + 61 * k_day);
  EXPECT_THAT(refusal("year,week,x\n2024,1,1\n2024,2,2", {.time = "year,week"}),
              HasSubstr("cannot be read as the week"));
  EXPECT_THAT(refusal("year,month,day,x\n24,1,30,1\n24,1,31,2"),
              HasSubstr("cannot be read as the year"));

  const std::string year_first = "date,x\n24-01-30,1\n24-01-31,2\n24-02-01,4";
  EXPECT_THAT(refusal(year_first), HasSubstr("year first"));
  EXPECT_EQ(arranged(year_first, {.date_order = DateOrder::day_first}).times.size(), 3U);
  EXPECT_EQ(with_times({"01/02/24", "31/01/24"}).times[0], k_jan_31);
  EXPECT_EQ(with_times({"31/01/24", "31/01/25"}).times[0], k_jan_31);
}

TEST(Times, ALeadOfMonthsFollowsTheCalendar) {
  EXPECT_EQ(times_ahead(k_jan_31, "0:2mo:1mo", {"%Y-%m-%d"}),
            (Numbers{k_jan_31, k_jan_31 + 29 * k_day, k_jan_31 + 60 * k_day}));
  EXPECT_EQ(times_ahead(k_jan_31, "1y", {"%Y-%m-%d"}), Numbers{k_jan_31 + 366 * k_day});
}

}  // namespace
}  // namespace driftline::table
