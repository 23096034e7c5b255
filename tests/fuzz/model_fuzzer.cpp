// Any bytes are either refused with an Error, or give a model whose forecasts are finite.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>

#include "driftline/driftline.hpp"
#include "storage/safetensors.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

namespace driftline {
namespace {

// Two rows, two steps apart, with the columns that the model asks for.
Table table_for(const ModelInfo& info) {
  const Reading& reading = info.reading;
  Table table{{{reading.time, {0, 2 * info.step}}}};
  for (const auto* names : {&reading.coordinates, &reading.covariates, &reading.events}) {
    for (const auto& name : *names) table.columns.push_back({name, {0.5, 1.5}});
  }
  return table;
}

void exercise(std::string_view bytes) {
  const Model model = Model::load(bytes);
  const ModelInfo info = model.info();
  static_cast<void>(to_json(info));
  static_cast<void>(model.save());
  static_cast<void>(format_time(1, info.reading.time_form));
  const Forecast forecast =
      model.forecast(table_for(info), {.times = std::vector{3 * info.step}, .threads = 1});
  for (const Column& column : forecast.table.columns) {
    for (const double cell : column.cells) {
      if (!std::isfinite(cell)) std::abort();
    }
  }
}

// Changes one entry and writes the file anew, since the checksum stops nearly all other changes.
std::string with_one_change(std::string_view bytes, std::minstd_rand& random) {
  storage::ModelFile file = storage::read_model_file(bytes);
  if (random() % 4 == 0 && !file.tensors.empty()) {
    auto& values = std::next(file.tensors.begin(), random() % file.tensors.size())->second.values;
    const std::size_t size = values.size() * sizeof(float);
    if (size > 0) LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(values.data()), size, size);
  } else if (!file.metadata.empty()) {
    std::string& text = std::next(file.metadata.begin(), random() % file.metadata.size())->second;
    const auto number = text.find_first_of("0123456789", random() % (text.size() + 1));
    if (random() % 2 == 0 && number != std::string::npos) {
      const std::vector<std::string> extremes = {"0",    "1",   "2",    "7",     "-1",
                                                 "2048", "1e9", "1e30", "1e308", "1e-308"};
      text.replace(number, text.find_first_not_of("0123456789.", number) - number,
                   extremes[random() % extremes.size()]);
    } else {
      const std::size_t size = text.size();
      text.resize(size + 16);
      text.resize(
          LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
      for (char& c : text) c &= 0x7f;
    }
  }
  return storage::write_model_file(file);
}

}  // namespace
}  // namespace driftline

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 8 == 0) return LLVMFuzzerMutate(bytes, size, room);
  try {
    const std::string changed =
        driftline::with_one_change({reinterpret_cast<char*>(bytes), size}, random);
    return changed.copy(reinterpret_cast<char*>(bytes), room);
  } catch (const driftline::Error&) {
    return LLVMFuzzerMutate(bytes, size, room);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    driftline::exercise({reinterpret_cast<const char*>(bytes), size});
  } catch (const driftline::Error&) {
    return 0;
  }
  return 0;
}
