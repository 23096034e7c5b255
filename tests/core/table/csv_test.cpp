#include <array>
#include <charconv>
#include <random>

#include "table/helpers.hpp"

namespace driftline::table {
namespace {

TEST(Csv, EveryWayOfSavingGivesTheCleanRows) {
  const std::string clean = "id,time,x,y\na,0,1234.5,-2\na,1.5,3,\nb,0,0.25,4\nb,2,,5\n";
  const std::string body = clean.substr(clean.find('\n') + 1);
  const Names forms = {
      clean,
      "\xef\xbb\xbf" + clean,
      "id,time,x,y\r\na,0,1234.5,-2\r\na,1.5,3,\rb,0,0.25,4\nb,2,,5",
      "id;time;x;y\na;0;1234,5;-2\na;1,5;3;\nb;0;0,25;4\nb;2;;5\n",
      "id;time;x;y\na;0;1.234,5;-2\na;1,5;3;\nb;0;0,25;4\nb;2;;5\n",
      "id;time;x;y\na;0;1\u00a0234,5;\u22122\na;1,5;3;\nb;0;0,25;4\nb;2;;5\n",
      "id,time,x,y\na,0,\"1,234.5\",-2\na,1.5,3,\nb,0,0.25,4\nb,2,,5\n",
      "id,time,x,y\na,0,\"1234,5\",-2\na,\"1,5\",3,\nb,0,\"0,25\",4\nb,2,,5\n",
      "id\ttime\tx\ty\na\t0\t1234.5\t-2\na\t1.5\t3\t\nb\t0\t0.25\t4\nb\t2\t\t5\n",
      "id|time|x|y\na|0|1234.5|-2\na|1.5|3|\nb|0|0.25|4\nb|2||5\n",
      "  id time      x  y\n   a  0   1234.5 -2 \n   a  1.5  3  NA\n b 0 0.25 4\nb 2 NA 5\n",
      "id time x y\na 0 1234,5 -2\na 1,5 3 NA\nb 0 0,25 4\nb 2 NA 5\n",
      "id , time, x, y \na, 0, 1.2345e3 ,-2\n a ,1.5,+3, null\nb,0,.25,4.0\nb,2,NaN,5\n",
      R"("id","time","x","y"
"a","0","1234.5","-2"
"a","1.5","3",""
"","","",""
"b","0","0.25","4"
"b","2","#N/A","5")",
      "# exported, today\n#units: none\nid,time,x,y\n# a,9,9,9\n" + body + "#end\n",
      "Trial 7, second site\n\nRate,100\n" + clean,
      "Report,,,\nDate,2024-01-05,,\n,,,\n" + clean,
      "Who,,Values,\nid,time,x,y\n,s,m,kg\n" + body,
      "sep=,\n" + clean + ",,,\n   \n\n",
      "```csv\n" + clean + "```\n",
      clean + "Total,3.5,1237.75,7\n",
      "id,time,,x,y,,\na,0,,1234.5,-2,,\na,1.5,,3,\nb,0,,0.25,4,,,\nb,2,,,5,,\n",
      ",id,time,x,y\n0,a,0,1234.5,-2\n1,a,1.5,3,\n2,b,0,0.25,4\n3,b,2,,5\n",
      "id time x y\n\"1\" a 0 1234.5 -2\n\"2\" a 1.5 3 NA\n\"3\" b 0 0.25 4\n\"4\" b 2 NA 5\n",
      "id,TIME,x,y\nb,2,,5\na,1.5,3,\nb,0,0.25,4\na,0,1234.5,-2\n",
      "id,time,variable,value\na,0,y,-2\na,0,x,1234.5\na,1.5,x,3\nb,0,x,0.25\nb,0,y,4\nb,2,y,5\n",
  };
  for (const std::string& form : forms) EXPECT_EQ(rows_of(form), clean) << form;
}

TEST(Csv, NumPyWritesItsHeaderAsAComment) {
  EXPECT_EQ(rows_of("# time x\n0.0e+00 1.5e+00\n1.0e+00 2.5e+00\n"), "time,x\n0,1.5\n1,2.5\n");
}

TEST(Csv, LargeRowNamesAreNotMonths) {
  EXPECT_EQ(rows_of("time x\n200101 0 1.5\n200107 1 2.5\n"), "time,x\n0,1.5\n1,2.5\n");
}

TEST(Csv, ReadsOneColumn) {
  EXPECT_EQ(read_csv("x 1\n1\n2.5\n").columns.at(0).cells, (Numbers{1, 2.5}));
}

TEST(Csv, ACommaThatMayMarkThousandsAsks) {
  const std::string text = "time;x\n0;1,500\n1;2,250\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("1,500"), HasSubstr("`decimal")));
  EXPECT_EQ(arranged(text, {.decimal = Decimal::comma}).values, (Numbers{1.5, 2.25}));
  EXPECT_EQ(arranged(text, {.decimal = Decimal::point}).values, (Numbers{1500, 2250}));
}

TEST(Csv, EvidenceFarDownTheFileStillCounts) {
  const auto head = lines("time;x;y", 1000, [](int i) { return std::to_string(i) + ";1.500;7"; });
  EXPECT_EQ(arranged(head + "\n1000;2;0,5").values[0], 1500);
  const Table table = read_csv(head + "\n1000;0.5;seven");
  EXPECT_EQ(table.columns[2].labels, (Names{"7", "seven"}));
  EXPECT_EQ(table.columns[1].cells.size(), 1001U);
}

TEST(Csv, MalformedTextNamesTheCause) {
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  EXPECT_THAT(refusal("time,x\n"), HasSubstr("no rows"));
  EXPECT_THAT(refusal("0,1\n1,2\n"), HasSubstr("no header"));
  EXPECT_THAT(refusal("time,x,y\r\n0,1,2\r\n\r\n1,2\r\n"), HasSubstr("Line 4 has 2 cells"));
  EXPECT_THAT(refusal("time,x\n0,1,5\n1,2,5\n"), HasSubstr("Line 2 has 3 cells"));
  EXPECT_THAT(refusal("time,x\n0,1\n1,\"2\n2,3\n"), HasSubstr("Line 3 opens a quote"));
  EXPECT_THAT(refusal("time,x,x\n0,1,2\n"), HasSubstr("Two columns"));
  EXPECT_THAT(refusal("time,\xb0"
                      "C\n0,1\n"),
              HasSubstr("UTF-8"));
  EXPECT_THAT(refusal("\xff\xfet"), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("PK\x03\x04"), HasSubstr("workbook"));
  EXPECT_THAT(refusal("time,x\n0,1\n1,<0.1\n2,3\n"), HasSubstr("\"<0.1\" in row 2"));
  EXPECT_THAT(refusal("time,x,y\n0,5%,1\n1,7%,2\n2,6%,4\n"), HasSubstr("\"5%\" in row 1"));
  EXPECT_THAT(refusal("time,x\n0,1\n1,inf\n"), HasSubstr("too large"));
  EXPECT_EQ(rows_of("time,x\n0,1\n1,<0.1\n2,inf\n", {.missing = {"<0.1", "inf"}}), "time,x\n0,1\n");
}

TEST(Csv, AHandMadeTableIsChecked) {
  EXPECT_THAT(refusal_of([] { return inspect({{{"time", {0, 1}}, {"x", {0}}}}); }),
              HasSubstr("1 cell"));
  EXPECT_THAT(refusal_of([] { return to_csv({{{"id", {2}, {"a"}}}}); }), HasSubstr("label"));
}

TEST(Csv, TooManyColumnsAreRefused) {
  std::string header = "time";
  for (std::size_t i = 0; i < k_max_columns; ++i) header += ",x" + std::to_string(i);
  EXPECT_THAT(refusal_of([&] { return read_csv(header); }, ErrorCode::limit), HasSubstr("columns"));
}

TEST(Csv, ASparseLongTableIsRefusedBeforeItIsSpreadOut) {
  const auto text = lines("time,variable,value", 30'000,
                          [](int i) { return cells(i, "v" + std::to_string(i % 9000), noise(i)); });
  EXPECT_THAT(refusal_of([&] { return arranged(text); }, ErrorCode::limit), HasSubstr("cells"));
}

TEST(Csv, FormulasStayText) {
  const Table table{
      {{"id", {0, 1, 2, 3}, {"=1+1", "-5", "@a,b", "+x"}}, {"=x", {-1, 2, 1e5, 0.1}}}};
  EXPECT_EQ(to_csv(table), "id,'=x\n'=1+1,-1\n'-5,2\n\"'@a,b\",100000\n'+x,0.1\n");
}

TEST(Csv, NumbersHaveTheirShortestDigits) {
  const auto written = [](double value) { return to_csv({{{"", {value}}}}).substr(1); };
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 20'000; ++i) {
    const auto digits = std::to_string(random()).substr(0, 1 + random() % 17);
    double value =
        std::stod((i % 2 == 0 ? "-" : "") + digits + "e-" + std::to_string(random() % 20));
    if (i % 5 == 0) value = std::nextafter(value, 0);
    if (value == std::floor(value)) continue;
    std::array<char, 32> text{};
    ASSERT_EQ(
        written(value),
        std::string(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr) +
            "\n");
  }
  for (const std::string text :
       {"0", "-7", "100000", "999999999999999", "1000000000000000", "-1700000000000000", "1e+18",
        "9.999999999999998", "0.001", "1e-04", "inf"}) {
    EXPECT_EQ(written(std::stod(text)), text + "\n");
  }
  EXPECT_EQ(written(-0.0), "0\n");
}

TEST(Csv, WhatIsWrittenIsReadBack) {
  const Names pieces = {"a", "7", "0", ".",  ",",  ";", "\t", "\"",     "'",  "=",
                        "-", "#", " ", "\n", "\r", "|", "NA", "\u00e9", "```"};
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Table table{{{"id"}, {"time"}, {"-x"}}};
    for (unsigned row = 0, rows = 1 + random() % 12; row < rows; ++row) {
      std::string id;
      for (unsigned count = 1 + random() % 5; count > 0; --count) {
        id += pieces[random() % pieces.size()];
      }
      table.columns[0].labels.push_back(id);
      table.columns[0].cells.push_back(row);
      table.columns[1].cells.push_back(static_cast<double>(random() % 5000) / 1000);
      const auto digits = static_cast<double>(random());
      table.columns[2].cells.push_back(
          row % 4 == 3 ? std::nan("")
                       : std::ldexp(digits - 2e9, static_cast<int>(random() % 200) - 100));
    }
    const std::string text = to_csv(table);
    const Table back = read_csv(text);
    ASSERT_EQ(back.columns.size(), 3U) << text;
    ASSERT_EQ(back.columns[1].cells, table.columns[1].cells) << text;
    for (std::size_t row = 0; row < back.columns[0].cells.size(); ++row) {
      ASSERT_EQ(back.columns[0].labels.at(static_cast<std::size_t>(back.columns[0].cells[row])),
                table.columns[0].labels[row])
          << text;
      ASSERT_THAT(back.columns[2].cells[row],
                  testing::NanSensitiveDoubleNear(table.columns[2].cells[row], 0));
    }
    ASSERT_EQ(to_csv(back), text);
  }
}

}  // namespace
}  // namespace driftline::table
