#include "api/kinds.hpp"
#include "base/errors.hpp"
#include "driftline/error.hpp"
#include "options/options.hpp"
#include "paths/forecast/path_forecaster.hpp"
#include "snapshots/snapshot_forecaster.hpp"
#include "storage/safetensors.hpp"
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

training::Wanted wanted(const ForecastOptions& options) {
  return {options.ahead, options.level, options.quantiles, options.draws};
}

training::Wanted wanted(const EvaluateOptions& options) { return {.rows = options.rows}; }

training::Wanted wanted(const FateOptions& /*options*/) { return {}; }

// A request is a user's table, arranged for a trained model, and the threads that will work on it.
struct Request {
  template <class RequestOptions>
  Request(const Table& table, const table::Schema& trained, const RequestOptions& options,
          const std::string& label = {}, table::EmptyRows empty = table::EmptyRows::drop)
      : data(table::arrange(table, trained, options.table, label, empty)),
        executor(options.threads),
        query{data, table::parse_until(options.until, data.schema), options.seed, executor,
              wanted(options)} {
    if (trained.kind == Kind::snapshots && query.wanted != training::Wanted()) {
      base::refuse_option(
          "`ahead`, `level`, `quantiles`, `draws` and `rows` are for paths; this model is of "
          "snapshots");
    }
  }

  // Snapshots have no times of their own to go on to.
  [[nodiscard]] std::vector<double> times(const Times& asked) const {
    if (asked != Times()) return table::parse_times(asked, data.schema);
    if (data.schema.kind == Kind::snapshots) {
      base::refuse_option("a model of snapshots needs `times`");
    }
    return {};
  }

  // Puts what the reader noted before the model's own notes.
  void prepend_notes(std::vector<std::string>& notes) const {
    notes.insert(notes.begin(), data.notes.begin(), data.notes.end());
  }

  table::Dataset data;
  base::Executor executor;
  training::Query query;
};

}  // namespace

Model::Model(std::shared_ptr<const training::Forecaster> forecaster)
    : forecaster_(std::move(forecaster)) {}

Model Model::load(std::string_view bytes) {
  const storage::ModelFile file = storage::read_model_file(bytes);
  training::Origin origin = load_origin(file);
  const bool of_snapshots = file.text("model_type") == snapshots::SnapshotModel::k_type;
  if (of_snapshots != (origin.schema.kind == Kind::snapshots)) {
    storage::refuse_model("its type does not fit its table");
  }
  const auto load = of_snapshots ? snapshots::load_snapshots : paths::PathForecaster::load;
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
  if (origin.schema.kind == Kind::snapshots) info.type = snapshots::SnapshotModel::k_type;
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
  const Request request(data, forecaster_->origin().schema, options);
  Forecast forecast = forecaster_->forecast(request.query, request.times(options.times));
  request.prepend_notes(forecast.notes);
  return forecast;
}

Evaluation Model::evaluate(const Table& data, const EvaluateOptions& options) const {
  const Request request(data, forecaster_->origin().schema, options);
  std::optional<scoring::Truth> truth;
  if (!options.truth.empty()) truth = find_truth(options.truth, request.data.schema);
  Evaluation evaluation = forecaster_->evaluate(request.query, truth ? &*truth : nullptr);
  evaluation.coordinates = request.data.schema.coordinates;
  request.prepend_notes(evaluation.notes);
  return evaluation;
}

Forecast Model::fill(const Table& data, const ForecastOptions& options) const {
  const Request request(data, forecaster_->origin().schema, options, {}, table::EmptyRows::keep);
  Forecast filled = forecaster_->fill(request.query, request.times(options.times));
  request.prepend_notes(filled.notes);
  return filled;
}

std::unique_ptr<Tracker> Model::track() const { return forecaster_->track(); }

Table Model::drift(const Table& points) const { return forecaster_->drift(points); }

Table Model::noise(const Table& points) const { return forecaster_->noise(points); }

Table Model::growth(const Table& points) const { return forecaster_->growth(points); }

Table Model::fates(const Table& data, const FateOptions& options) const {
  if (options.label.empty()) {
    base::refuse_option("fates need `label`, the column that holds a label such as the cell type");
  }
  const Request request(data, forecaster_->origin().schema, options, options.label);
  Table fates = forecaster_->fates(request.query, request.times(options.times));
  request.prepend_notes(fates.notes);
  return fates;
}

Table Model::sample_paths(const Table& data, const ForecastOptions& options) const {
  const Request request(data, forecaster_->origin().schema, options);
  Table paths = forecaster_->sample_paths(request.query, request.times(options.times));
  request.prepend_notes(paths.notes);
  return paths;
}

}  // namespace driftline
