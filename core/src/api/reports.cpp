#include "driftline/reports.hpp"

#include <nlohmann/json.hpp>

#include "driftline/requests.hpp"

namespace driftline {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(const Reading& reading) {
  return {{"kind", reading.kind == Kind::paths ? "paths" : "snapshots"},
          {"id", reading.id},
          {"time", reading.time},
          {"dates", reading.time_form.has_dates()},
          {"inSeconds", reading.time_form.in_seconds()},
          {"timePattern", reading.time_form.pattern},
          {"timeOffset", reading.time_form.offset},
          {"coordinates", reading.coordinates},
          {"covariates", reading.covariates},
          {"events", reading.events},
          {"labels", reading.labels},
          {"growth", reading.growth},
          {"groups", reading.groups},
          {"values", reading.values},
          {"notes", reading.notes}};
}

Json as_json(const Errors& errors) {
  Json json{{"count", errors.count},
            {"mse", errors.mse},
            {"mae", errors.mae},
            {"coverage", errors.coverage},
            {"lastValueMse", errors.last_value_mse},
            {"populationMeanMse", errors.population_mean_mse},
            {"intervalScore", errors.interval_score}};
  if (errors.seasonal) json["seasonalMse"] = errors.seasonal_mse;
  return json;
}

Json as_json(const PathScores& scores) {
  Json by_coordinate = Json::array();
  for (const auto& [name, errors] : scores.by_coordinate) {
    by_coordinate.push_back({{"name", name}, {"errors", as_json(errors)}});
  }
  Json by_lead = Json::array();
  for (const auto& [from, to, errors] : scores.by_lead) {
    by_lead.push_back({{"from", from}, {"to", to}, {"errors", as_json(errors)}});
  }
  return {
      {"overall", as_json(scores.overall)}, {"byCoordinate", by_coordinate}, {"byLead", by_lead}};
}

Json as_json(const SnapshotScore& score) {
  Json json{{"time", score.time},       {"count", score.count},
            {"w1", score.w1},           {"estimated", score.estimated},
            {"floor", score.floor},     {"floorFromHalves", score.floor_from_halves},
            {"unmoved", score.unmoved}, {"energy", score.energy},
            {"spread", score.spread},   {"w1ByCoordinate", score.w1_by_coordinate}};
  if (!score.condition.empty()) json["condition"] = score.condition;
  for (const SnapshotScore& part : score.by_condition) json["byCondition"].push_back(as_json(part));
  return json;
}

Json as_json(const Evaluation& evaluation) {
  Json json = Json::object();
  if (evaluation.paths) json["paths"] = as_json(*evaluation.paths);
  json["snapshots"] = Json::array();
  for (const SnapshotScore& score : evaluation.snapshots) {
    json["snapshots"].push_back(as_json(score));
  }
  json["coordinates"] = evaluation.coordinates;
  json["notes"] = evaluation.notes;
  return json;
}

std::string text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string to_json(const Reading& reading) { return text(as_json(reading)); }

std::string to_json(const Evaluation& evaluation) { return text(as_json(evaluation)); }

std::string declared_systems() {
  auto list = Json::array();
  for (const SystemInfo& system : systems()) {
    list.push_back({{"name", system.name},
                    {"kind", system.kind == Kind::paths ? "paths" : "snapshots"},
                    {"description", system.description},
                    {"coordinates", system.coordinates},
                    {"step", system.step},
                    {"sigma", system.sigma}});
  }
  return list.dump();
}

std::string to_json(const Progress& progress) {
  Json json{{"step", progress.step}, {"steps", progress.steps}, {"loss", progress.loss}};
  if (progress.held_out_loss) json["heldOutLoss"] = *progress.held_out_loss;
  return text(json);
}

std::string to_json(const Summary& summary) {
  return text({{"reading", as_json(summary.reading)},
               {"steps", summary.steps},
               {"bestStep", summary.best_step},
               {"recoveries", summary.recoveries},
               {"stopped", summary.stopped},
               {"heldOut", as_json(summary.held_out)}});
}

std::string to_json(const ModelInfo& info) {
  Json blend = Json::array();
  for (const auto& [model, weight] : info.blend) {
    blend.push_back({{"model", model}, {"weight", weight}});
  }
  return text({{"reading", as_json(info.reading)},
               {"parameters", info.parameters},
               {"step", info.step},
               {"horizon", info.horizon},
               {"formula", info.formula},
               {"sigma", info.sigma},
               {"noiseFormula", info.noise_formula},
               {"growth", info.growth},
               {"type", info.type},
               {"blend", blend},
               {"found", info.found}});
}

}  // namespace driftline
