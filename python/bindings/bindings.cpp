// This file exposes the public C++ API as python/driftline/_core.pyi describes it. Settings cross
// as JSON text, so that the core checks every one.
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>

#include "values.hpp"

namespace driftline::bindings {
namespace {

using Json = const std::string&;
using Data = nb::handle;

// Python can act on Ctrl-C about this often.
constexpr std::chrono::milliseconds k_slice{50};

// `remembered` is how a model reads tables.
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

// Reads the data as the request says, and gives both to one of the model's methods.
template <class Request, class Result>
Result ask(const Model& model, Result (Model::*method)(const Table&, const Request&) const,
           Data data, Json json) {
  const auto request = parse_request(json, Request{.table = model.table_options()});
  const Table table = table_from_python(data, request.table);
  return released([&] { return (model.*method)(table, request); });
}

template <auto Method, auto Convert>
nb::tuple answer(const Model& model, Data data, Json json) {
  return Convert(ask(model, Method, data, json));
}

template <Table (Model::*Term)(const Table&) const>
nb::tuple at_points(const Model& model, Data points) {
  const Table table = table_from_python(points);
  return table_to_python(released([&] { return (model.*Term)(table); }));
}

// Only Python's main thread sees Ctrl-C, so it watches while another does the job.
template <class Job>
nb::tuple score_until_interrupted(Job job) {
  std::atomic<bool> wanted = true;
  auto scores = std::async(std::launch::async, job, [&] { return wanted.load(); });
  while (released([&] { return scores.wait_for(k_slice); }) != std::future_status::ready) {
    if (PyErr_CheckSignals() == 0) continue;
    wanted = false;
    released([&] { scores.wait(); });
    throw nb::python_error();
  }
  return evaluation_to_python(scores.get());
}

// A training runs without the GIL, so it needs a lock of its own.
class LockedTraining {
 public:
  LockedTraining(Data data, const Options& options)
      : training_([&, table = table_from_python(data, options.table)] {
          return released([&] { return Training(table, options); });
        }()) {}

  template <class Work>
  auto with(Work work) {
    return released([&] {
      const std::lock_guard lock(mutex_);
      return work(training_);
    });
  }

  // Takes up to `limit` iterations in one slice of time. Returns how many, and whether it has
  // ended.
  nb::tuple advance(int limit) {
    int taken = 0;
    const bool done = with([&](Training& training) {
      const auto deadline = std::chrono::steady_clock::now() + k_slice;
      for (; !done_ && taken < limit && std::chrono::steady_clock::now() < deadline; ++taken) {
        done_ = !training.step();
      }
      return done_;
    });
    return nb::make_tuple(taken, done);
  }

 private:
  Training training_;
  std::mutex mutex_;
  bool done_ = false;
};

void raise_refusal(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const nb::object refusal =
        nb::module_::import_("driftline._errors")
            .attr("from_core")(code_name(error.code()), nb::bytes(message.data(), message.size()));
    PyErr_SetObject(refusal.type().ptr(), refusal.ptr());
  }
}

void bind_tables(nb::module_& core) {
  core.def("check_csv_size", [](std::size_t bytes) {
    if (bytes <= k_max_csv_bytes) return;
    throw Error(ErrorCode::limit,
                "the table is over " + std::to_string(k_max_csv_bytes / 1'000'000) + " MB");
  });
  core.def("read", [](Data data, Json json) {
    return table_to_python(table_from_python(data, parse_options(json).table));
  });
  core.def("inspect", [](Data data, Json json) {
    const TableOptions options = parse_options(json).table;
    const Table table = table_from_python(data, options);
    return released([&] { return to_json(inspect(table, options)); });
  });
  core.def("tidy", [](Data data, Json json) {
    const TableOptions options = parse_options(json).table;
    const Table table = table_from_python(data, options);
    return table_to_python(released([&] { return tidy(table, options); }));
  });
  core.def("format_time", [](double time, const std::string& pattern, int offset) {
    return format_time(time, {pattern, offset});
  });
}

void bind_systems(nb::module_& core) {
  core.def("systems", declared_systems);
  core.def("simulate", [](const std::string& system, Json json) {
    return table_to_python(
        released([&] { return simulate(system, parse_request<SimulateOptions>(json)); }));
  });
  core.def("truth", [](const std::string& system, Data data, Json json) {
    const auto request = parse_request<ForecastOptions>(json);
    const Table table = table_from_python(data, request.table);
    return table_to_python(
        released([&] { return truth(system, table, request.times, request.until); }));
  });
}

void bind_models(nb::module_& core) {
  nb::class_<Tracker>(core, "Tracker")
      .def("observe", &Tracker::observe)
      .def("forecast", [](Tracker& tracker, Json json) {
        const auto request = parse_request<ForecastOptions>(json);
        return forecast_to_python(
            tracker.forecast(request.times, request.level, request.quantiles));
      });

  nb::class_<Model>(core, "Model")
      .def_static("load",
                  [](const nb::bytes& file) { return Model::load({file.c_str(), file.size()}); })
      .def("save",
           [](const Model& model) {
             const std::string file = model.save();
             return nb::bytes(file.data(), file.size());
           })
      .def("info", [](const Model& model) { return to_json(model.info()); })
      .def("forecast", answer<&Model::forecast, forecast_to_python>)
      .def("fill", answer<&Model::fill, forecast_to_python>)
      .def("sample", answer<&Model::sample_paths, table_to_python>)
      .def("fates", answer<&Model::fates, table_to_python>)
      .def("evaluate", answer<&Model::evaluate, evaluation_to_python>)
      .def("drift", at_points<&Model::drift>)
      .def("noise", at_points<&Model::noise>)
      .def("growth", at_points<&Model::growth>)
      .def("track", &Model::track)
      .def("tidy", [](const Model& model, Data data, Json json) {
        const TableOptions options = parse_options(json, model.table_options()).table;
        const Table table = table_from_python(data, options);
        return table_to_python(released([&] { return model.tidy(table, options); }));
      });
}

template <auto Method>
std::string report(LockedTraining& locked) {
  return locked.with([](Training& training) { return to_json((training.*Method)()); });
}

template <auto Method>
Model model_of(LockedTraining& locked) {
  return locked.with([](Training& training) { return (training.*Method)(); });
}

void bind_training(nb::module_& core) {
  nb::class_<LockedTraining>(core, "Training")
      .def(nb::new_(
          [](Data data, Json json) { return new LockedTraining(data, parse_options(json)); }))
      .def("advance", &LockedTraining::advance)
      .def("reading", report<&Training::reading>)
      .def("progress", report<&Training::progress>)
      .def("summary", report<&Training::summary>)
      .def("model", model_of<&Training::model>)
      .def("preview", model_of<&Training::preview>);

  core.def("cross_validate", [](Data data, Json json, Json scoring) {
    const Options options = parse_options(json);
    auto request = parse_request<CrossValidateOptions>(scoring);
    const Table table = table_from_python(data, options.table);
    return score_until_interrupted([&](const std::function<bool()>& keep_going) {
      request.keep_going = keep_going;
      return cross_validate(table, options, request);
    });
  });
  core.def("leave_one_time_out", [](Data data, Json json) {
    const Options options = parse_options(json);
    const Table table = table_from_python(data, options.table);
    return score_until_interrupted([&](const std::function<bool()>& keep_going) {
      return leave_one_time_out(table, options, keep_going);
    });
  });
}

}  // namespace

NB_MODULE(_core, core) {
  nb::register_exception_translator(raise_refusal);
  core.attr("version") = std::string(version());
  bind_tables(core);
  bind_systems(core);
  bind_models(core);
  bind_training(core);
}

}  // namespace driftline::bindings
