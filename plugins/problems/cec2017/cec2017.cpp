#include "../cec.hpp"

using namespace flockfit::problems::cec;

namespace {

// Functions 29 and 30 are made of these.
const Shape hybrid_15 = hybrid({{&bent_cigar, 0.2}, {&hgbat, 0.2}, {&rastrigin, 0.3}, {&rosenbrock, 0.3}});
const Shape hybrid_16 = hybrid({{&schaffer_f6, 0.2}, {&hgbat, 0.2}, {&rosenbrock, 0.3}, {&schwefel, 0.3}});
const Shape hybrid_17 =
    hybrid({{&katsuura, 0.1}, {&ackley, 0.2}, {&griewank_rosenbrock, 0.2}, {&schwefel, 0.2}, {&rastrigin, 0.3}});
const Shape hybrid_18 = hybrid({{&elliptic, 0.2}, {&ackley, 0.2}, {&rastrigin, 0.2}, {&hgbat, 0.2}, {&discus, 0.2}});
const Shape hybrid_19 = hybrid(
    {{&bent_cigar, 0.2}, {&rastrigin, 0.2}, {&griewank_rosenbrock, 0.2}, {&weierstrass, 0.2}, {&schaffer_f6, 0.2}});

// Each function is its minimum and its components. A composition's have a shape, sigma, lambda and bias.
const std::vector<Function> functions{
    {100, {{rotated(bent_cigar)}}},
    {200, {{rotated(different_powers)}}},
    {300, {{rotated(zakharov)}}},
    {400, {{rotated(rosenbrock)}}},
    {500, {{rotated(rastrigin)}}},
    {600, {{unrotated(schaffer_f7)}}},
    {700, {{rotated(lunacek)}}},
    // The report rounds the coordinates of this one, but that has no effect in the code.
    {800, {{rotated(rastrigin)}}},
    {900, {{rotated(levy_at_one)}}},
    {1000, {{rotated(schwefel)}}},
    {1100, {{hybrid({{&zakharov, 0.2}, {&rosenbrock, 0.4}, {&rastrigin, 0.4}})}}},
    {1200, {{hybrid({{&elliptic, 0.3}, {&schwefel, 0.3}, {&bent_cigar, 0.4}})}}},
    {1300, {{hybrid({{&bent_cigar, 0.3}, {&rosenbrock, 0.3}, {&lunacek, 0.4}})}}},
    {1400, {{hybrid({{&elliptic, 0.2}, {&ackley, 0.2}, {&schaffer_f7, 0.2}, {&rastrigin, 0.4}})}}},
    {1500, {{hybrid_15}}},
    {1600, {{hybrid_16}}},
    {1700, {{hybrid_17}}},
    {1800, {{hybrid_18}}},
    {1900, {{hybrid_19}}},
    {2000,
     {{hybrid({{&hgbat, 0.1},
               {&katsuura, 0.1},
               {&ackley, 0.2},
               {&rastrigin, 0.2},
               {&schwefel, 0.2},
               {&schaffer_f7, 0.2}})}}},
    {2100, {{rotated(rosenbrock), 10, 1, 0}, {rotated(elliptic), 20, 1e-6, 100}, {rotated(rastrigin), 30, 1, 200}}},
    {2200, {{rotated(rastrigin), 10, 1, 0}, {rotated(griewank), 20, 10, 100}, {rotated(schwefel), 30, 1, 200}}},
    {2300,
     {{rotated(rosenbrock), 10, 1, 0},
      {rotated(ackley), 20, 10, 100},
      {rotated(schwefel), 30, 1, 200},
      {rotated(rastrigin), 40, 1, 300}}},
    {2400,
     {{rotated(ackley), 10, 10, 0},
      {rotated(elliptic), 20, 1e-6, 100},
      {rotated(griewank), 30, 10, 200},
      {rotated(rastrigin), 40, 1, 300}}},
    {2500,
     {{rotated(rastrigin), 10, 10, 0},
      {rotated(happy_cat), 20, 1, 100},
      {rotated(ackley), 30, 10, 200},
      {rotated(discus), 40, 1e-6, 300},
      {rotated(rosenbrock), 50, 1, 400}}},
    {2600,
     {{rotated(schaffer_f6), 10, 5e-4, 0},
      {rotated(schwefel), 20, 1, 100},
      {rotated(griewank), 20, 10, 200},
      {rotated(rosenbrock), 30, 1, 300},
      {rotated(rastrigin), 40, 10, 400}}},
    {2700,
     {{rotated(hgbat), 10, 10, 0},
      {rotated(rastrigin), 20, 10, 100},
      {rotated(schwefel), 30, 2.5, 200},
      {rotated(bent_cigar), 40, 1e-26, 300},
      {rotated(elliptic), 50, 1e-6, 400},
      {rotated(schaffer_f6), 60, 5e-4, 500}}},
    {2800,
     {{rotated(ackley), 10, 10, 0},
      {rotated(griewank), 20, 10, 100},
      {rotated(discus), 30, 1e-6, 200},
      {rotated(rosenbrock), 40, 1, 300},
      {rotated(happy_cat), 50, 1, 400},
      {rotated(schaffer_f6), 60, 5e-4, 500}}},
    {2900, {{hybrid_15, 10, 1, 0}, {hybrid_16, 30, 1, 100}, {hybrid_17, 50, 1, 200}}},
    {3000, {{hybrid_15, 10, 1, 0}, {hybrid_18, 30, 1, 100}, {hybrid_19, 50, 1, 200}}}};

const Suite suite{
    .name = "cec2017",
    .title = "CEC 2017",
    .citation =
        "Awad, Ali, Liang, Qu and Suganthan (2016), Problem Definitions and Evaluation Criteria for the CEC 2017 "
        "Special Session and Competition on Single Objective Real-Parameter Numerical Optimization",
    .dimensions = {2, 10, 20, 30, 50, 100},
    .usual_dimensions = 30,
    .foreign_file = "Rand_Seeds.txt",
    .functions = functions};

}  // namespace

FLOCKFIT_PLUGIN(plugin<suite>())
