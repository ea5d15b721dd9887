#include "../cec.hpp"

using namespace flockfit::problems::cec;

namespace {

// Each function is its minimum and its components. A composition's have a shape, sigma, lambda and bias.
const std::vector<Function> functions{
    {300, {{rotated(zakharov)}}},
    {400, {{rotated(rosenbrock)}}},
    {600, {{unrotated(schaffer_f7)}}},
    {800, {{rotated(rastrigin)}}},
    {900, {{rotated(levy)}}},
    {1800, {{hybrid({{&bent_cigar, 0.4}, {&hgbat, 0.4}, {&rastrigin, 0.2}})}}},
    {2000,
     {{hybrid({{&hgbat, 0.1},
               {&katsuura, 0.2},
               {&ackley, 0.2},
               {&rastrigin, 0.2},
               {&schwefel, 0.1},
               {&schaffer_f7, 0.2}})}}},
    {2200,
     {{hybrid({{&katsuura, 0.3}, {&happy_cat, 0.2}, {&griewank_rosenbrock, 0.2}, {&schwefel, 0.1}, {&ackley, 0.2}})}}},
    {2300,
     {{rotated(rosenbrock), 10, 1, 0},
      {rotated(elliptic), 20, 1e-6, 200},
      {rotated(bent_cigar), 30, 1e-26, 300},
      {rotated(discus), 40, 1e-6, 100},
      {unrotated(elliptic), 50, 1e-6, 400}}},
    {2400, {{unrotated(schwefel), 20, 1, 0}, {rotated(rastrigin), 10, 1, 200}, {rotated(hgbat), 10, 1, 100}}},
    {2600,
     {{rotated(schaffer_f6), 20, 5e-4, 0},
      {rotated(schwefel), 20, 1, 200},
      {rotated(griewank), 30, 10, 300},
      {rotated(rosenbrock), 30, 1, 400},
      {rotated(rastrigin), 20, 10, 200}}},
    {2700,
     {{rotated(hgbat), 10, 10, 0},
      {rotated(rastrigin), 20, 10, 300},
      {rotated(schwefel), 30, 2.5, 500},
      {rotated(bent_cigar), 40, 1e-26, 100},
      {rotated(elliptic), 50, 1e-6, 400},
      {rotated(schaffer_f6), 60, 5e-4, 200}}}};

const Suite suite{
    .name = "cec2022",
    .title = "CEC 2022",
    .citation =
        "Kumar, Price, Mohamed, Hadi and Suganthan (2021), Problem Definitions and Evaluation Criteria for the CEC "
        "2022 Special Session and Competition on Single Objective Bound Constrained Numerical Optimization",
    .dimensions = {2, 10, 20},
    .usual_dimensions = 10,
    .foreign_file = "shift_data_30.txt",
    .functions = functions};

}  // namespace

FLOCKFIT_PLUGIN(plugin<suite>())
