#include "api/kinds.hpp"
#include "driftline/driftline.hpp"
#include "options/options.hpp"
#include "paths/path_trainer.hpp"
#include "snapshots/snapshot_trainer.hpp"
#include "storage/checksum.hpp"
#include "storage/safetensors.hpp"

namespace driftline {
namespace {

// Ties a checkpoint to the data and the options that it came from.
std::string fingerprint(const table::Dataset& data, const Options& options) {
  storage::Checksum sum;
  sum.add(options::options_to_json(options));
  sum.add(table::schema_to_json(data.schema));
  sum.add(std::vector<double>(data.starts.begin(), data.starts.end()));
  sum.add(data.times);
  sum.add(data.values);
  if (!data.members.rates.empty()) {
    for (const std::size_t row : data.members.rows) sum.add(std::vector{data.members.rates[row]});
  }
  return sum.text();
}

}  // namespace

std::unique_ptr<training::Trainer> make_trainer(table::Dataset data, const Options& options,
                                                base::Executor& executor) {
  options::refuse_unsuited(options, data.schema);
  const Reading reading = table::describe(data);
  const training::Origin origin{data.schema, options, reading.groups, reading.values};
  if (data.schema.kind == Kind::snapshots) {
    return snapshots::train_snapshots(data, origin, executor);
  }
  return paths::train_paths(std::move(data), origin, executor);
}

struct Training::State {
  State(table::Dataset data, const Options& options)
      : reading(table::describe(data)),
        source(fingerprint(data, options)),
        executor(options.threads),
        trainer(make_trainer(std::move(data), options, executor)) {}

  Reading reading;
  std::string source;
  base::Executor executor;
  std::unique_ptr<training::Trainer> trainer;
};

Training::Training(const Table& data, const Options& options) {
  options::validate(options);
  state_ = std::make_unique<State>(table::arrange(data, options.table), options);
}

Training::Training(Training&&) noexcept = default;
Training& Training::operator=(Training&&) noexcept = default;
Training::~Training() = default;

bool Training::step() { return state_->trainer->step(); }

const Reading& Training::reading() const { return state_->reading; }

Progress Training::progress() const { return state_->trainer->progress(); }

Model Training::model() { return Model(state_->trainer->model()); }

Model Training::preview() { return Model(state_->trainer->preview()); }

Summary Training::summary() {
  Summary summary = state_->trainer->summary();
  summary.reading = state_->reading;
  summary.held_out.coordinates = state_->reading.coordinates;
  return summary;
}

std::string Training::checkpoint() {
  storage::ModelFile file;
  file.metadata["checkpoint"] = state_->source;
  file.metadata["release"] = version();
  state_->trainer->save(file);
  return storage::write_model_file(file);
}

void Training::resume(std::string_view checkpoint) {
  const storage::ModelFile file = storage::read_model_file(checkpoint);
  if (!file.metadata.contains("checkpoint")) {
    storage::refuse_model("it is a model, not a checkpoint");
  }
  if (!file.metadata.contains("release") || file.text("release") != version()) {
    throw Error(ErrorCode::bad_model, "cannot resume: the checkpoint comes from another release");
  }
  if (file.text("checkpoint") != state_->source) {
    throw Error(ErrorCode::bad_model,
                "cannot resume: the checkpoint comes from other data or other options");
  }
  state_->trainer->load(file);
}

Model fit(const Table& data, const Options& options,
          const std::function<bool(const Progress&)>& on_progress) {
  Training training(data, options);
  for (bool going = true; going;) {
    going = training.step();
    if (on_progress && !on_progress(training.progress())) break;
  }
  return training.model();
}

}  // namespace driftline
