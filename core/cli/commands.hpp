#pragma once

#include "arguments.hpp"

// Each command gives the program's exit status, or throws.
namespace driftline::cli {

int run_simulate(const Arguments& arguments);
int run_truth(const Arguments& arguments);
int run_inspect(const Arguments& arguments);
int run_fit(const Arguments& arguments);
int run_forecast(const Arguments& arguments);
int run_fill(const Arguments& arguments);
int run_cross_validate(const Arguments& arguments);
int run_evaluate(const Arguments& arguments);
int run_track(const Arguments& arguments);
int run_sample(const Arguments& arguments);
int run_fates(const Arguments& arguments);
int run_drift(const Arguments& arguments);
int run_leave_one_time_out(const Arguments& arguments);
int run_reproduce(const Arguments& arguments);

}  // namespace driftline::cli
