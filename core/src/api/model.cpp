#include "api/kinds.hpp"
#include "base/messages.hpp"
#include "driftline/error.hpp"
#include "options/options.hpp"
#include "table/dataset/results.hpp"

namespace driftline {
namespace {

training::Origin load_origin(const storage::ModelFile& file) {
  if (file.metadata.contains("checkpoint")) {
    storage::refuse_model("it is a checkpoint, to resume a fit from");
  }
  training::Origin origin{.schema = table::schema_from_json(file.text("schema")),
                          .groups = static_cast<std::size_t>(file.number("groups", 0, 4e9)),
                          .values = static_cast<std::size_t>(file.number("values", 0, 4e9))};
  try {
    origin.options.set_json(file.text("options"));
  } catch (const Error& error) {
    storage::refuse_model(error.what());
  }
  return origin;
}

}  // namespace

std::unique_ptr<Tracker> training::Forecaster::track() const {
  base::refuse_option("only a model of paths can track; this one is of snapshots");
}

Table training::Forecaster::drift(const Table& /*points*/) const {
  base::refuse_option("only a model of snapshots has a drift; this one is of paths");
}

Table training::Forecaster::sample_paths(const table::Dataset& /*data*/,
                                         const std::vector<double>& /*times*/,
                                         std::optional<double> /*until*/,
                                         const ForecastOptions& /*options*/) const {
  base::refuse_option("only a model of snapshots draws sample paths; this one is of paths");
}

Model::Model(std::shared_ptr<const training::Forecaster> forecaster)
    : forecaster_(std::move(forecaster)) {}

Model Model::load(std::string_view bytes) {
  const storage::ModelFile file = storage::read_model_file(bytes);
  training::Origin origin = load_origin(file);
  const auto load = origin.schema.kind == Kind::paths ? load_paths : load_snapshots;
  return Model(load(file, std::move(origin)));
}

std::string Model::save() const {
  const training::Origin& origin = forecaster_->origin();
  storage::ModelFile file;
  file.metadata["schema"] = table::schema_to_json(origin.schema);
  file.metadata["options"] = options::options_to_json(origin.options);
  file.set_number("groups", static_cast<double>(origin.groups));
  file.set_number("values", static_cast<double>(origin.values));
  forecaster_->save(file);
  return storage::write_model_file(file);
}

ModelInfo Model::info() const {
  const training::Origin& origin = forecaster_->origin();
  ModelInfo info = forecaster_->info();
  info.reading = table::describe({.schema = origin.schema});
  info.reading.groups = origin.groups;
  info.reading.values = origin.values;
  return info;
}

TableOptions Model::table_options() const {
  return table::table_options(forecaster_->origin().schema);
}

Table Model::tidy(const Table& data, const TableOptions& options) const {
  return table::to_table(table::arrange(data, forecaster_->origin().schema, options));
}

Forecast Model::forecast(const Table& data, const ForecastOptions& options) const {
  const table::Dataset arranged = table::arrange(data, forecaster_->origin().schema, options.table);
  Forecast forecast =
      forecaster_->forecast(arranged, table::parse_times(options.times, arranged.schema),
                            table::parse_until(options.until, arranged.schema), options);
  forecast.notes.insert(forecast.notes.begin(), arranged.notes.begin(), arranged.notes.end());
  return forecast;
}

Evaluation Model::evaluate(const Table& data, const EvaluateOptions& options) const {
  const table::Dataset arranged = table::arrange(data, forecaster_->origin().schema, options.table);
  Evaluation evaluation =
      forecaster_->evaluate(arranged, table::parse_until(options.until, arranged.schema), options);
  evaluation.coordinates = arranged.schema.coordinates;
  evaluation.notes.insert(evaluation.notes.begin(), arranged.notes.begin(), arranged.notes.end());
  return evaluation;
}

std::unique_ptr<Tracker> Model::track() const { return forecaster_->track(); }

Table Model::drift(const Table& points) const { return forecaster_->drift(points); }

Table Model::sample_paths(const Table& data, const ForecastOptions& options) const {
  const table::Dataset arranged = table::arrange(data, forecaster_->origin().schema, options.table);
  Table paths =
      forecaster_->sample_paths(arranged, table::parse_times(options.times, arranged.schema),
                                table::parse_until(options.until, arranged.schema), options);
  paths.notes = arranged.notes;
  return paths;
}

}  // namespace driftline
