#include <algorithm>
#include <random>

#include "table/helpers.hpp"

namespace driftline::table {
namespace {

// Ten points at each of four times, with `label(row)` in a column of this name.
template <class Label>
std::string crowd(const std::string& name, Label label) {
  return lines(name + ",time,x", 40, [&](int i) { return cells(label(i), i / 10, noise(i)); });
}

TEST(Subjects, IdsKeepTheirTextAndSortNaturally) {
  const auto text = lines("subject,time,x", 14, [](int i) {
    return cells(Names{"10", "1.10", "007", "7", "1.1", "2", "#3"}[i / 2], i % 2, noise(i));
  });
  EXPECT_EQ(arranged(text).ids, (Names{"#3", "1.1", "1.10", "2", "007", "7", "10"}));
  EXPECT_THAT(refusal("id,time,x\na,0,1\n,1,2\na,2,3\n"), HasSubstr("Row 2 has no id"));
}

TEST(Subjects, BarcodesDoNotMakePaths) {
  for (const char* name : {"cell_id", "barcode", "tag", ""}) {
    // One barcode recurs by chance.
    const Dataset data = arranged(crowd(name, [](int i) { return "AC" + std::to_string(i % 39); }));
    EXPECT_EQ(data.schema.kind, Kind::snapshots) << name;
    EXPECT_EQ(data.schema.coordinates, Names{"x"});
  }
  EXPECT_EQ(arranged(crowd("id", [](int i) { return 7 * i; })).schema.width(), 1U);
  EXPECT_EQ(arranged(crowd("cell", [](int i) { return 7 * i; })).schema.width(), 1U);
  EXPECT_EQ(arranged(crowd("k", [](int i) { return 1001 + i; })).schema.width(), 1U);
  EXPECT_EQ(arranged(crowd("type", [](int i) { return i % 2 == 0 ? "B" : "T"; })).schema.kind,
            Kind::snapshots);
}

TEST(Subjects, AnOddlyNamedIdDoesNotMakeSnapshots) {
  const auto numbered = crowd("Chick", [](int i) { return i % 10; });
  EXPECT_THAT(refusal(numbered), HasSubstr("`id=\"Chick\""));
  EXPECT_EQ(arranged(numbered, {.id = "chick"}).groups(), 10U);
  EXPECT_EQ(arranged(numbered, {.kind = Kind::snapshots}).schema.coordinates, Names{"x"});
  EXPECT_EQ(arranged(crowd("symbol", [](int i) { return "S" + std::to_string(i % 10); })).schema.id,
            "symbol");
}

TEST(Subjects, NorDoesItMakeOneSeriesWhenEachHasItsOwnTimes) {
  const auto stacked =
      lines("bird,time,x", 40, [](int i) { return cells(i / 10, i % 10 + noise(i), noise(-i)); });
  EXPECT_THAT(refusal(stacked), HasSubstr("`id=\"bird\""));
  const auto mixed = lines("bird,time,x", 60,
                           [](int i) { return cells(i * 7 % 4, i, i * 7 % 4 * 10 + noise(i)); });
  EXPECT_THAT(refusal(mixed), HasSubstr("`id=\"bird\""));
  EXPECT_EQ(arranged(mixed, {.kind = Kind::paths}).groups(), 1U);
}

TEST(Subjects, AClockChangeLeavesOneSeries) {
  const auto text = lines("time,x,count", 24, [](int i) {
    return cells("2024-10-27 " + std::to_string(i < 3 ? i : i - 1) + ":00", noise(i), i / 3);
  });
  const Dataset data = arranged(text);
  EXPECT_EQ(data.schema.kind, Kind::paths);
  EXPECT_EQ(data.times.size(), 23U);
  EXPECT_THAT(data.notes, Contains(HasSubstr("Averaged 2")));
}

TEST(Subjects, DoubtAsks) {
  const std::string named = "name,time,value\nann,0,1\nann,1,2\nbob,0,3\nbob,1,5";
  EXPECT_THAT(refusal(named), HasSubstr("subjects or variables"));
  EXPECT_EQ(arranged(named, {.id = "name"}).groups(), 2U);
  EXPECT_EQ(arranged(named, {.variable = "name"}).schema.width(), 2U);
  EXPECT_THAT(refusal(lines("time,x", 12, [](int i) { return cells(i / 2, noise(i)); })),
              HasSubstr("kind=paths"));
  EXPECT_THAT(refusal(crowd("batch_id", [](int i) { return i % 2; })), HasSubstr("kind=snapshots"));
  const auto sensors = lines("id,time,sensor,reading", 12, [](int i) {
    return cells(i / 6, i / 2 % 3, i % 2 == 0 ? "p" : "q", noise(i));
  });
  EXPECT_THAT(refusal(sensors), HasSubstr("`variable"));
  EXPECT_EQ(arranged(sensors, {.variable = "sensor", .value = "reading"}).schema.coordinates,
            (Names{"p", "q"}));
}

TEST(Subjects, TheFinerOfTwoIdsTracks) {
  const auto text = lines("site_id,PatientID,time,x", 24,
                          [](int i) { return cells(i / 12, i / 3, i % 3, noise(i)); });
  const Schema schema = arranged(text).schema;
  EXPECT_EQ(schema.id, "PatientID");
  EXPECT_EQ(schema.width(), 1U);
}

TEST(Roles, CountersAreNotMeasurements) {
  const auto text = lines("k,id,time,visit,x", 20, [](int i) {
    return cells(20 - i, i / 5, i % 5 * 1.5, i % 5 + 1, noise(i));
  });
  EXPECT_EQ(arranged(text).schema.coordinates, Names{"x"});
  EXPECT_EQ(arranged(text, {.columns = {"x", "visit"}}).schema.coordinates, (Names{"x", "visit"}));
}

const char* const k_trial = R"(id,time,conc,dose,weight,arm,level,blank,outcome
a,0,,25,1.5,Drug,3,,
a,1,17,2,1.5,Drug,3,,
a,1,19,3,1.5,drug,3,,1
b,0,4,,2.5,none,3,,
b,2,5,,,none,3,,0
c,0,6,,2.5,Drug,3,,
)";

TEST(Roles, WhatIsConstantWithinPathsIsACovariate) {
  EXPECT_EQ(rows_of(k_trial, {.events = {"dose"}}),
            R"(id,time,conc,level,outcome,weight,arm=Drug,arm=none,dose
a,0,,3,,1.5,1,0,25
a,1,18,3,1,1.5,1,0,5
b,0,4,3,,2.5,0,1,
b,2,5,3,0,,0,1,
c,0,6,3,,2.5,1,0,
)");
  const Schema named = arranged(k_trial, {.columns = {"WEIGHT"}, .covariates = Names{}}).schema;
  EXPECT_EQ(named.coordinates, Names{"weight"});
  EXPECT_EQ(named.width(), 1U);
}

TEST(Roles, AlsoInTheLongLayout) {
  const Schema schema = arranged(R"(id,time,variable,value,unit
1,0,Age,50,y
1,0,Sex,F,
1,1,Na,140,mM
1,2,Na,141,mM
2,0,Age,60,y
2,0,Sex,M,
2,1,Na,139,mM
3,0,Sex,M,
)")
                            .schema;
  EXPECT_EQ(schema.coordinates, Names{"Na"});
  EXPECT_EQ(schema.covariates, (Names{"Age", "Sex=F", "Sex=M"}));
}

TEST(Roles, OneVariableIsNotSplitByItsSpelling) {
  const auto table = [](const std::string& a, const std::string& b) {
    return "time,variable,value\n0," + a + ",1\n1," + a + ",5\n2," + b + ",2";
  };
  EXPECT_EQ(arranged(table("Pulse", "PULSE.")).schema.coordinates, Names{"Pulse"});
  EXPECT_EQ(arranged(table("T", "t")).schema.width(), 2U);
  EXPECT_THAT(refusal(table("ur\u00e9e", "ure\u0301e")), HasSubstr("look alike"));
  EXPECT_THAT(refusal(table("pH", "\uff50\uff28")), HasSubstr("look alike"));
}

TEST(Roles, ANeverObservedCoordinateIsLeftOutOrRefused) {
  EXPECT_THAT(arranged(k_trial).notes, Contains("Left out \"blank\": never observed."));
  EXPECT_THAT(refusal(k_trial, {.columns = {"conc", "blank"}}), HasSubstr("never observed"));
  EXPECT_THAT(refusal(k_trial, {.columns = {"cnoc"}}),
              AllOf(HasSubstr("cnoc"), HasSubstr("\"conc\"")));
}

TEST(Roles, AModelMatchesColumnsByName) {
  const Schema schema =
      schema_from_json(schema_to_json(arranged(k_trial, {.events = {"dose"}}).schema));
  const auto later = [&](const char* text) {
    return to_csv(to_table(arrange(read_csv(text), schema, table_options(schema))));
  };
  const std::string header = "time,conc,level,outcome,weight,arm=Drug,arm=none,dose\n";
  EXPECT_EQ(later("ARM,Conc,extra,weight,time,id\nNone,9,x,2,5,z"),
            "id," + header + "z,5,9,,,2,0,1,\n");
  EXPECT_EQ(later("time,conc,weight,arm\n5,9,2,new"), header + "5,9,,,2,,,\n");
  EXPECT_THAT(refusal_of([&] { return later("id,time,conc,arm\nz,5,9,Drug"); }),
              HasSubstr("needs \"weight\""));
  EXPECT_THAT(refusal_of([&] { return later("id,time,weight,arm\nz,5,9,Drug"); }),
              HasSubstr("needs \"conc\""));
  EXPECT_THAT(refusal_of([&] { return later("time,conc,weight,arm\n5,9,2,Drug\n5,8,2,Drug"); }),
              HasSubstr("`id"));
}

std::string with_code(const std::string& code, double scale = 10) {
  return lines("time,x", 40,
               [&](int i) { return i % 9 == 4 ? cells(i, code) : cells(i, scale * noise(i)); });
}

TEST(Codes, AFarOutValueThatRecursStopsTheFit) {
  for (const std::string code : {"-200", "-999", "9999", "-999.9", "-9"}) {
    EXPECT_THAT(refusal(with_code(code)), AllOf(HasSubstr("`missing=" + code), HasSubstr("`real")));
    EXPECT_EQ(arranged(with_code(code), {.missing = {code}}).times.size(), 36U);
    EXPECT_EQ(arranged(with_code(code), {.real = {std::stod(code)}}).times.size(), 40U);
  }
  EXPECT_THAT(refusal(with_code("-999", 1e5)), HasSubstr("`missing=-999"));
  EXPECT_THAT(refusal(with_code("-999") + "\n50,-888\n51,-888"), HasSubstr("`missing=-999"));
}

TEST(Codes, OtherExtremesAreMeasurements) {
  EXPECT_NO_THROW(arranged(with_code("0", -1e-3)));
  EXPECT_NO_THROW(arranged(with_code("11")));
  EXPECT_NO_THROW(arranged(with_code("1234.5")));
  EXPECT_NO_THROW(arranged(lines(
      "id,time,x", 40, [](int i) { return cells(i / 4, i % 4, i % 4 == 0 ? 100 : noise(i)); })));
}

TEST(Snapshots, NeedWholePoints) {
  const auto text = [](int gaps) {
    return lines("time,x,y", 20, [&](int i) {
      return i < gaps ? cells(i / 10, noise(i), "") : cells(i / 10, noise(i), noise(-i));
    });
  };
  const Dataset data = arranged(text(2));
  EXPECT_EQ(data.starts, (std::vector<std::size_t>{0, 8, 18}));
  EXPECT_THAT(data.notes, Contains(HasSubstr("2 points")));
  EXPECT_THAT(refusal(text(10)), HasSubstr("\"y\" is missing in 10 of the 10 points at time 0"));
}

TEST(Snapshots, ComeInTheLongLayoutToo) {
  const auto wide =
      lines("time,p,q", 12, [](int i) { return cells(i / 6, noise(2 * i), noise(2 * i + 1)); });
  const auto tall = lines("cell_id,time,gene,value", 24, [](int i) {
    return cells(i / 2, i / 12, i % 2 == 0 ? "p" : "q", noise(i));
  });
  EXPECT_EQ(rows_of(tall), rows_of(wide));
}

TEST(Arrange, TimesThatDifferByRoundingAreOne) {
  EXPECT_EQ(rows_of("id,time,x\na,0,1\na,0.30000000000000004,2\na,0.3,4"),
            "id,time,x\na,0,1\na,0.3,3\n");
}

Table random_table(std::mt19937& random, bool paths) {
  Table table{{{"time"}, {"x"}, {"y"}}};
  if (paths) table.columns.push_back({"id"});
  for (int row = 0; row < 120; ++row) {
    table.columns[0].cells.push_back(random() % 8);
    table.columns[1].cells.push_back(std::sqrt(random() % 30));
    table.columns[2].cells.push_back(random() % 9 == 0 ? std::nan("") : std::sqrt(random()));
    if (paths) table.columns[3].cells.push_back(random() % 12);
  }
  return table;
}

TEST(Arrange, TheOrderOfRowsDoesNotMatter) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    Table table = random_table(random, seed % 2 == 0);
    const std::string before = to_csv(tidy(table));
    for (Column& column : table.columns) {
      std::shuffle(column.cells.begin(), column.cells.end(), std::mt19937(seed));
    }
    ASSERT_EQ(to_csv(tidy(table)), before) << seed;
  }
}

TEST(Arrange, UnitsDoNotMatter) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    Table table = random_table(random, seed % 2 == 0);
    const Dataset before = arrange(table, {});
    const auto [scale, shift] =
        std::vector<std::pair<double, double>>{{1e9, 0}, {1e-9, 0}, {1, 1e6}}[seed % 3];
    for (double& time : table.columns[0].cells) time = time * scale + 1700 * shift;
    for (double& x : table.columns[1].cells) x = x * scale + shift;
    const Dataset after = arrange(table, {});
    ASSERT_EQ(after.starts, before.starts) << seed;
    for (std::size_t row = 0; row < after.times.size(); ++row) {
      ASSERT_NEAR((after.row(row)[0] - shift) / scale, before.row(row)[0], 1e-8);
      ASSERT_THAT(after.row(row)[1], testing::NanSensitiveDoubleEq(before.row(row)[1]));
    }
  }
}

TEST(Schema, DamageIsRefused) {
  for (const char* json : {"", "[]", "{}", R"({"kind":"paths"})"}) {
    EXPECT_THAT(refusal_of([&] { return schema_from_json(json); }, ErrorCode::bad_model),
                HasSubstr("damaged"));
  }
}

}  // namespace
}  // namespace driftline::table
