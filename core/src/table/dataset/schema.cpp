#include "base/json.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "driftline/error.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {
namespace {

// Calls `visit` with the name and the value of each field that a model file keeps as it is.
template <class AnySchema, class Visit>
void for_each_field(AnySchema& schema, Visit visit) {
  visit("id", schema.id);
  visit("time", schema.time);
  visit("coordinates", schema.coordinates);
  visit("covariates", schema.covariates);
  visit("events", schema.events);
  visit("missing", schema.missing);
  visit("categories", schema.categories);
  visit("variable", schema.variable);
  visit("value", schema.value);
  visit("real", schema.real);
  visit("time_pattern", schema.time_form.pattern);
  visit("time_offset", schema.time_form.offset);
}

// This does the same for the fields that a file holds only where they are set.
template <class AnySchema, class Visit>
void for_each_optional_field(AnySchema& schema, Visit visit) {
  visit("time_format", schema.time_form.format);
  visit("month_ends", schema.time_form.month_ends);
  visit("doses", schema.doses);
  visit("infusion", schema.infusion);
  visit("labels", schema.labels);
  visit("growth", schema.growth);
}

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(ErrorCode::bad_model, "The model's description of its table is damaged: " + reason);
}

}  // namespace

const std::string& covariate_column(const Schema& schema, std::size_t covariate) {
  const std::string& name = schema.covariates[covariate];
  const auto category = std::ranges::find_if(
      schema.categories, [&](const std::string& column) { return name.starts_with(column + "="); });
  return category == schema.categories.end() ? name : *category;
}

TableOptions table_options(const Schema& schema) {
  return {.id = schema.id,
          .time = schema.time,
          .missing = schema.missing,
          .variable = schema.variable,
          .value = schema.value,
          .real = schema.real,
          .usual_notation = schema.notation};
}

std::string schema_to_json(const Schema& schema) {
  nlohmann::json json = {{"kind", schema.kind == Kind::paths ? "paths" : "snapshots"}};
  for_each_field(schema, [&](const char* name, const auto& value) { json[name] = value; });
  for_each_optional_field(schema, [&]<class T>(const char* name, const T& value) {
    if (value != T{}) json[name] = value;
  });
  if (schema.notation) {
    json["separator"] = std::string{schema.notation->separator};
    json["decimal"] = schema.notation->decimal == Decimal::comma ? "comma" : "point";
  }
  return json.dump();
}

Schema schema_from_json(const std::string& json) {
  Schema schema;
  try {
    const auto object = base::parse_shallow(json);
    const auto kind = object.at("kind").get<std::string>();
    if (kind != "paths" && kind != "snapshots") {
      refuse("the kind is " + base::in_quotes(kind) + ".");
    }
    schema.kind = kind == "paths" ? Kind::paths : Kind::snapshots;
    const auto offset = object.at("time_offset").get<double>();
    if (offset < -86400 || offset > 86400) refuse("the time zone is more than a day from UTC.");
    for_each_field(schema, [&](const char* name, auto& value) { object.at(name).get_to(value); });
    for_each_optional_field(
        schema, [&](const char* name, auto& value) { value = object.value(name, value); });
    if (object.contains("decimal")) {
      schema.notation = {object.at("separator").get<std::string>()[0],
                         object.at("decimal") == "comma" ? Decimal::comma : Decimal::point};
    }
  } catch (const nlohmann::json::exception& error) {
    refuse(base::in_quotes(error.what()));
  }
  if (schema.coordinates.empty() || schema.width() > k_max_columns) {
    refuse("it has no coordinates, or too many.");
  }
  if (schema.kind == Kind::snapshots && !schema.events.empty()) {
    refuse("snapshots have no events.");
  }
  if (!schema.infusion.empty() && !base::has(schema.covariates, schema.infusion)) {
    refuse("its infusion is not among its covariates.");
  }
  return schema;
}

}  // namespace driftline::table
