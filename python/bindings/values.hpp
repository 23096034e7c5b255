#pragma once

#include <nanobind/nanobind.h>

#include "driftline/driftline.hpp"

// Moves tables between the forms of python/driftline/_core.pyi and the library's.
namespace driftline::bindings {

namespace nb = nanobind;

// Runs some work while other Python threads go on. It must touch no Python object.
template <class Work>
auto released(Work work) {
  const nb::gil_scoped_release release;
  return work();
}

// Takes the bytes of a CSV file, or a list of columns.
[[nodiscard]] Table table_from_python(nb::handle data, const TableOptions& options = {});

[[nodiscard]] nb::tuple table_to_python(Table table);
[[nodiscard]] nb::tuple forecast_to_python(Forecast forecast);
[[nodiscard]] nb::tuple evaluation_to_python(Evaluation evaluation);

}  // namespace driftline::bindings
