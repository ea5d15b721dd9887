// What a result amounts to, in plain words.
#pragma once

#include <span>
#include <string>

#include "report/results.hpp"

namespace flockfit::report {

struct Verdict {
  /// False if the model is no better than the mean, the majority class or a naive forecast.
  bool useful = true;
  std::string text;
  /// Whether the text says that its test error is above that of the strongest baseline.
  bool trails_baseline = false;
};

[[nodiscard]] Verdict judge(const FitResult& result);

/// Compares a model's errors on `rows` test rows with the baselines' errors on the same rows.
[[nodiscard]] Verdict judge(const model::Errors& test, std::span<const Baseline> baselines, std::size_t rows);

/// One finding in each entry. They claim no more than the statistical tests support.
[[nodiscard]] Notes judge(const Comparison& comparison);

/// The baseline with the lowest test error, which the verdict is about. Null if none has one. The untuned LS-SVM is
/// never chosen: it shows what tuning gained, not whether the model is of use.
[[nodiscard]] const Baseline* strongest(std::span<const Baseline> baselines);

/// The name for use in a sentence, such as "the mean" or "ridge regression".
[[nodiscard]] std::string baseline_title(const Baseline& baseline);

}  // namespace flockfit::report
