// The results that this layer describes, and the report of each.
#pragma once

#include "experiments/backtest/backtest.hpp"
#include "experiments/compare/comparison.hpp"
#include "experiments/problem.hpp"
#include "report/report.hpp"
#include "tune/results.hpp"

namespace flockfit::report {

using experiments::BacktestResult;
using experiments::Comparison;
using experiments::Contender;
using experiments::Experiment;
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

// A report computes its charts and files from the result on demand, so the result must outlive it.
[[nodiscard]] Report report_of(const FitResult& result);
[[nodiscard]] Report report_of(const ProblemResult& result);
[[nodiscard]] Report report_of(const BacktestResult& result);
[[nodiscard]] Report report_of(const Comparison& comparison);
/// It must have at least one comparison.
[[nodiscard]] Report report_of(const Experiment& experiment);

}  // namespace flockfit::report
