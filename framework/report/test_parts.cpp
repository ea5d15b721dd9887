#include "report/test_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "report/class_parts.hpp"
#include "report/parts.hpp"
#include "report/uncertainty.hpp"

namespace flockfit::report {
namespace {

std::optional<Uncertainty> test_uncertainty(const FitResult& result) {
  const data::Samples& test = result.dataset->test;
  if (test.size() == 0) return std::nullopt;
  Vector losses = (test.actual() - result.test_predicted).rowwise().squaredNorm();
  if (test.has_classes()) {
    const Indices decided = result.model.decide(result.test_predicted);
    for (std::size_t k = 0; k < decided.size(); ++k) losses[k] = 1 - test.y(k, decided[k]);
  }
  return uncertainty_of(test, result.dataset->ordered, losses);
}

struct MissedRow {
  /// The absolute error, or for classes 1 minus the probability of the actual one.
  double size = 0;
  const data::Samples* samples = nullptr;
  std::size_t sample = 0;
  /// Numbers, or the positions of classes.
  double actual = 0;
  double predicted = 0;

  [[nodiscard]] std::size_t row() const { return samples->rows[sample]; }
};

/// Keeps the worst few, the worst first. A series forecasts one row from several origins, and lists it once.
void keep_if_among_worst(std::vector<MissedRow>& worst, const MissedRow& missed) {
  constexpr std::size_t most = 10;
  if (!(missed.size > (worst.size() < most ? 0 : worst.back().size))) return;
  const auto same = std::ranges::find_if(
      worst, [&](const MissedRow& other) { return other.samples == missed.samples && other.row() == missed.row(); });
  if (same != worst.end() && same->size >= missed.size) return;
  if (same != worst.end()) worst.erase(same);
  worst.insert(std::ranges::find_if(worst, [&](const MissedRow& other) { return other.size < missed.size; }), missed);
  worst.resize(std::min(worst.size(), most));
}

std::vector<MissedRow> worst_rows(const FitResult& result) {
  std::vector<MissedRow> worst;
  const auto look_at = [&](const data::Samples& samples, const Indices& chosen, const Matrix& predicted) {
    if (samples.rows.empty() || chosen.empty()) return;
    const Indices classes = samples.has_classes() ? data::classes_of(samples.y) : Indices();
    const Indices decided = samples.has_classes() ? result.model.decide(predicted) : Indices();
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      const std::size_t at = chosen[k];
      if (!samples.has_classes()) {
        const double actual = samples.y(at, 0) + samples.offset[at];
        keep_if_among_worst(worst, {std::abs(actual - predicted(k, 0)), &samples, at, actual, predicted(k, 0)});
      } else if (classes[at] != decided[k]) {
        keep_if_among_worst(worst, {1 - samples.y.row(at).dot(predicted.row(k)), &samples, at,
                                    static_cast<double>(classes[at]), static_cast<double>(decided[k])});
      }
    }
  };
  look_at(result.dataset->test, data::positions(0, result.dataset->test.size()), result.test_predicted);
  look_at(result.dataset->train, result.held_out_rows, result.held_out_predicted);
  return worst;
}

const char* part_of(const MissedRow& missed, const data::Dataset& dataset) {
  return missed.samples == &dataset.test ? "test" : "train";
}

const std::string& label_of(double position, const MissedRow& missed, const data::Dataset& dataset) {
  return class_label(dataset, static_cast<std::size_t>(position), missed.row());
}

}  // namespace

std::string uncertainty_sentence(const FitResult& result) {
  const auto uncertainty = test_uncertainty(result);
  if (!uncertainty || !uncertainty->is_large) return "";
  const bool classes = result.dataset->test.has_classes();
  const auto& [headline, r2, is_large] = *uncertainty;
  std::string text =
      fmt::format("Other test rows would give other figures: with 90% confidence, the {} is between {} and {}",
                  headline_name(classes), headline_text(headline.low, classes), headline_text(headline.high, classes));
  if (std::isfinite(r2.low) && r2.high - r2.low > 0.02)
    text += fmt::format(", and R² between {:.2f} and {:.2f}", r2.low, r2.high);
  return text + '.';
}

double test_coverage(const FitResult& result) {
  const data::Samples& test = result.dataset->test;
  if (test.size() == 0 || !result.model.intervals.reach(model::usual_level)) return data::no_value;
  if (!test.has_classes()) return result.test_intervals.coverage(test.actual());
  const std::vector<Indices> sets = result.model.class_sets(result.test_predicted, model::usual_level);
  double inside = 0;
  for (std::size_t k = 0; k < sets.size(); ++k) inside += test.y(k, sets[k]).sum();
  return inside / static_cast<double>(sets.size());
}

Table worst_row_table(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const bool classes = dataset.train.has_classes();
  TextTable table{{{"part", "row", "actual", "predicted", classes ? "p[actual]" : "error"}}};
  table.key_columns = 2;
  if (dataset.schema.is_series()) table.rows[0].emplace_back("time");
  for (const MissedRow& missed : worst_rows(result)) {
    const auto cell = [&](double value) { return classes ? label_of(value, missed, dataset) : figure(value); };
    table.rows.push_back({part_of(missed, dataset), std::to_string(missed.row()), cell(missed.actual),
                          cell(missed.predicted),
                          classes ? fine_percent(1 - missed.size) : figure(missed.actual - missed.predicted)});
    if (dataset.schema.is_series())
      table.rows.back().push_back(dataset.schema.time_text(missed.samples->times[missed.sample]));
  }
  return {.title = "Worst-predicted rows",
          .cells = table,
          .hint =
              "Rows count from 1 below the file's header. A training row was predicted without itself, in validation. "
              "Look here for typing mistakes and unusual cases.",
          .shown = Shown::on_page};
}

void add_test_findings(Json& document, const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const bool classes = dataset.train.has_classes();
  if (const auto uncertainty = test_uncertainty(result)) {
    const auto& [headline, r2, is_large] = *uncertainty;
    document["test_uncertainty"] = classes ? Json{{"accuracy", {1 - headline.high, 1 - headline.low}}}
                                           : Json{{"rmse", {headline.low, headline.high}}, {"r2", {r2.low, r2.high}}};
  }
  document["interval"] = {{"level", model::usual_level}, {"coverage", test_coverage(result)}};
  Json rows = Json::array();
  for (const MissedRow& missed : worst_rows(result)) {
    const auto cell = [&](double value) { return classes ? Json(label_of(value, missed, dataset)) : Json(value); };
    rows.push_back({{"row", missed.row()},
                    {"part", part_of(missed, dataset)},
                    {"actual", cell(missed.actual)},
                    {"predicted", cell(missed.predicted)}});
  }
  document["worst_rows"] = std::move(rows);
}

}  // namespace flockfit::report
