// This file exposes the public C++ API as wasm/src/wire.ts describes it.
#include <emscripten/bind.h>
#include <emscripten/heap.h>

#include <memory>
#include <new>
#include <string>
#include <type_traits>

#include "values.hpp"

namespace driftline::bindings {
namespace {

val failure(const char* code, const std::string& message) {
  val result = val::object();
  result.set("code", code);
  result.set("message", message);
  return result;
}

// An exception that reached JavaScript would leak the C++ stack, so each is returned as a value.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Guarded<Function> {
  static val call(Arguments... arguments) {
    try {
      val result = val::object();
      if constexpr (std::is_void_v<Result>) {
        Function(arguments...);
      } else {
        result.set("value", Function(arguments...));
      }
      return result;
    } catch (const Error& error) {
      return failure(code_name(error.code()), error.what());
    } catch (const std::bad_alloc&) {
      return failure("limit", "the job needs more than WebAssembly's memory: use the command line");
    } catch (const std::exception& error) {
      return failure("internal", error.what());
    }
  }
};

template <auto Function>
void expose(const char* name) {
  emscripten::function(name, &Guarded<Function>::call);
}

using Json = const std::string&;
using TrackerHandle = std::shared_ptr<Tracker>;
using TrainingHandle = std::shared_ptr<Training>;

// Settings cross as JSON text, so that a wrong type is an Error here and never a JavaScript
// exception through C++ frames. `remembered` is how a model reads tables.
Options parse_options(Json json, const TableOptions& remembered = {}) {
  Options options{.table = remembered};
  options.set_json(json);
  return options;
}

template <class Request>
Request parse_request(Json json, Request request = {}) {
  set_json(request, json);
  return request;
}

double memory_size() { return static_cast<double>(emscripten_get_heap_size()); }

// Tables

val read_table(const val& data, Json options) {
  return table_to_js(table_from_js(data, parse_options(options).table));
}

val write_table(const val& data) { return bytes_to_js(to_csv(table_from_js(data))); }

std::string inspect_table(const val& data, Json json) {
  const TableOptions options = parse_options(json).table;
  return to_json(inspect(table_from_js(data, options), options));
}

val tidy_table(const val& data, Json json) {
  const TableOptions options = parse_options(json).table;
  return table_to_js(tidy(table_from_js(data, options), options));
}

std::string time_text(double time, const std::string& pattern, int offset) {
  return format_time(time, {pattern, offset});
}

// Systems

val simulate_system(const std::string& system, const val& times, Json json) {
  auto options = parse_request<SimulateOptions>(json);
  if (!times.isUndefined()) options.times = times_from_js(times);
  return table_to_js(simulate(system, options));
}

val system_truth(const std::string& system, const val& data, const val& times, Json json) {
  const auto request = parse_request<ForecastOptions>(json);
  const Table table = table_from_js(data, request.table);
  return table_to_js(truth(system, table, times_from_js(times), request.until));
}

// Models

Model load(const val& bytes) { return Model::load(bytes_from_js(bytes)); }

std::string info(const Model& model) { return to_json(model.info()); }

template <class Request = ForecastOptions>
Request request_at(const Model& model, const val& times, Json json) {
  auto options = parse_request(json, Request{.table = model.table_options()});
  if (!times.isUndefined()) options.times = times_from_js(times);
  return options;
}

val forecast(const Model& model, const val& data, const val& times, Json json) {
  const ForecastOptions options = request_at(model, times, json);
  return forecast_to_js(model.forecast(table_from_js(data, options.table), options));
}

val fill(const Model& model, const val& data, const val& times, Json json) {
  const ForecastOptions options = request_at(model, times, json);
  return forecast_to_js(model.fill(table_from_js(data, options.table), options));
}

val sample(const Model& model, const val& data, const val& times, Json json) {
  const ForecastOptions options = request_at(model, times, json);
  return table_to_js(model.sample_paths(table_from_js(data, options.table), options));
}

val fates(const Model& model, const val& data, const val& times, Json json) {
  const auto options = request_at<FateOptions>(model, times, json);
  return table_to_js(model.fates(table_from_js(data, options.table), options));
}

val evaluate(const Model& model, const val& data, Json json) {
  const auto options = parse_request(json, EvaluateOptions{.table = model.table_options()});
  return evaluation_to_js(model.evaluate(table_from_js(data, options.table), options));
}

val tidy_for(const Model& model, const val& data, Json json) {
  const TableOptions options = parse_options(json, model.table_options()).table;
  return table_to_js(model.tidy(table_from_js(data, options), options));
}

template <Table (Model::*Term)(const Table&) const>
val at_points(const Model& model, const val& points) {
  return table_to_js((model.*Term)(table_from_js(points)));
}

TrackerHandle track(const Model& model) { return model.track(); }

void observe(Tracker& tracker, const val& time, const val& names, const val& cells) {
  tracker.observe(time_from_js(time), row_from_js(names, cells));
}

val forecast_tracked(Tracker& tracker, const val& times, Json json) {
  if (json.empty()) return forecast_to_js(tracker.forecast(times_from_js(times)));
  const auto band = parse_request<ForecastOptions>(json);
  return forecast_to_js(tracker.forecast(times_from_js(times), band.level, band.quantiles));
}

// Training

TrainingHandle start_training(const val& data, Json json) {
  const Options options = parse_options(json);
  return std::make_shared<Training>(table_from_js(data, options.table), options);
}

bool step(Training& training) { return training.step(); }
std::string reading(Training& training) { return to_json(training.reading()); }
std::string progress(Training& training) { return to_json(training.progress()); }
std::string summary(Training& training) { return to_json(training.summary()); }
val best_model(Training& training) { return bytes_to_js(training.model().save()); }
val preview(Training& training) { return bytes_to_js(training.preview().save()); }

val leave_out(const val& data, Json json) {
  const Options options = parse_options(json);
  return evaluation_to_js(leave_one_time_out(table_from_js(data, options.table), options));
}

val cross_validation(const val& data, Json json, Json scoring) {
  const Options options = parse_options(json);
  CrossValidateOptions request;
  set_json(request, scoring);
  return evaluation_to_js(cross_validate(table_from_js(data, options.table), options, request));
}

}  // namespace

EMSCRIPTEN_BINDINGS(driftline) {
  emscripten::class_<Model>("Model");
  emscripten::class_<Tracker>("Tracker").smart_ptr<TrackerHandle>("TrackerHandle");
  emscripten::class_<Training>("Training").smart_ptr<TrainingHandle>("TrainingHandle");

  expose<memory_size>("memorySize");
  expose<check_csv_size>("checkCsvSize");
  expose<read_table>("read");
  expose<write_table>("write");
  expose<inspect_table>("inspect");
  expose<tidy_table>("tidy");
  expose<time_text>("formatTime");
  expose<declared_systems>("systems");
  expose<simulate_system>("simulate");
  expose<system_truth>("truth");
  expose<load>("load");
  expose<info>("info");
  expose<forecast>("forecast");
  expose<fill>("fill");
  expose<sample>("sample");
  expose<evaluate>("evaluate");
  expose<tidy_for>("tidyFor");
  expose<fates>("fates");
  expose<at_points<&Model::drift>>("drift");
  expose<at_points<&Model::noise>>("noise");
  expose<at_points<&Model::growth>>("growth");
  expose<track>("track");
  expose<observe>("observe");
  expose<forecast_tracked>("forecastTracked");
  expose<start_training>("startTraining");
  expose<step>("step");
  expose<reading>("reading");
  expose<progress>("progress");
  expose<summary>("summary");
  expose<best_model>("bestModel");
  expose<preview>("preview");
  expose<leave_out>("leaveOneTimeOut");
  expose<cross_validation>("crossValidate");
}

}  // namespace driftline::bindings
