#include "options/options.hpp"

#include "base/wording.hpp"
#include "driftline/requests.hpp"
#include "expect_error.hpp"

namespace driftline::options {
namespace {

TEST(Options, TextAndJsonSetTheSameFields) {
  Options from_text;
  from_text.set("learning-rate", "2e-3");
  from_text.set("variant", "n-of-iis");
  from_text.set("sigma", "1,0.5");
  from_text.set("seed", "18446744073709551615");
  Options from_json;
  from_json.set_json(
      R"({"learningRate": 0.002, "variant": "N-OF-IIS", "sigma": [1, 0.5], "steps": null,
          "seed": 18446744073709551615})");
  EXPECT_EQ(from_text.learning_rate, 0.002);
  EXPECT_EQ(from_text.variant, Variant::n_of_iis);
  EXPECT_EQ(from_text.sigma, (std::vector{1.0, 0.5}));
  EXPECT_EQ(options_to_json(from_text), options_to_json(from_json));

  Options again;
  again.set_json(options_to_json(from_text));
  EXPECT_EQ(options_to_json(again), options_to_json(from_text));
}

TEST(Options, ErrorsNameTheFieldTheValueAndTheRule) {
  const auto refused = [](const char* name, const char* value, const char* words) {
    expect_error(ErrorCode::bad_option, words, [&] { Options().set(name, value); });
  };
  refused("steps", "1.5", R"(`steps` is "1.5", but must be a whole number from 1)");
  refused("horizon", "0", "must be a number above 0");
  refused("horizon", "nan", "horizon");
  refused("effort", "hard", "one of quick, standard, thorough");
  refused("stpes", "1", R"(no option "stpes")");
  expect_error(ErrorCode::bad_option, "not JSON", [] { Options().set_json("{"); });
  expect_error(ErrorCode::bad_option, "`width` is -1", [] { validate({.width = -1}); });
  expect_error(ErrorCode::bad_option, "`sigma` is for snapshots",
               [] { refuse_unsuited({.sigma = {1}}, {.kind = Kind::paths}); });
}

TEST(Options, RequestsAreParsedLikeOptions) {
  ForecastOptions forecast{.table = {.id = "who"}};
  set_json(forecast, R"({"times": [1, -2], "until": "2024-01-31", "dateOrder": "day-first"})");
  EXPECT_EQ(forecast.times, Times(std::vector{1.0, -2.0}));
  EXPECT_EQ(forecast.until, Time("2024-01-31"));
  EXPECT_EQ(forecast.table.date_order, DateOrder::day_first);
  EXPECT_EQ(forecast.table.id, "who");
  expect_error(ErrorCode::bad_option, "`until` is",
               [&] { set_json(forecast, R"({"until": {}})"); });
  expect_error(ErrorCode::bad_option, "no option", [&] { set_json(forecast, R"({"untill": 1})"); });
  const std::string deep =
      R"({"real":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}";
  expect_error(ErrorCode::bad_option, "`real` is", [&] { set_json(forecast, deep); });
}

TEST(Options, MessagesNameThemAsData) {
  const Error error(ErrorCode::bad_table,
                    base::in_quotes("`id`") + ": give `date_order=day-first` or `time`, 5` long");
  EXPECT_EQ(error.options(), (std::vector<std::string>{"date_order", "time"}));
  const auto spell = [](auto name, auto value) {
    return "<" + std::string(name) + "|" + std::string(value) + ">";
  };
  EXPECT_EQ(spell_options(error.what(), spell),
            "\"'id'\": give <date_order|day-first> or <time|>, 5` long");
}

}  // namespace
}  // namespace driftline::options
