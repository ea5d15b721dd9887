// The results that this layer describes.
#pragma once

#include "experiments/backtest/backtest.hpp"
#include "experiments/compare/comparison.hpp"
#include "experiments/problem.hpp"
#include "tune/results.hpp"

namespace flockfit::report {

using experiments::BacktestResult;
using experiments::Comparison;
using experiments::Contender;
using experiments::PairTest;
using experiments::ProblemResult;
using experiments::Repeat;
using experiments::Retuning;
using experiments::Spread;
using tune::Baseline;
using tune::Evaluation;
using tune::Evaluations;
using tune::FitResult;
using tune::FrontPoint;
using tune::Landscape;
using tune::Named;
using tune::SearchResult;

}  // namespace flockfit::report
