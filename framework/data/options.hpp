// The tables [data] and [series] of a pipeline.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/keys.hpp"
#include "data/read_options.hpp"

namespace flockfit::data {

enum class TaskKind { regression, classification };
inline std::vector<std::string> names_of(TaskKind) {
  return {"regression", "classification"};
}

struct DataOptions {
  std::filesystem::path path;
  /// Names or 1-based positions. Empty: one is guessed.
  std::vector<std::string> target;
  /// Unset: words are classes, and numbers are regressed.
  std::optional<TaskKind> task;
  std::vector<std::string> features;
  std::vector<std::string> ignore;
  /// Whether the rows are in time order. Unset: true if there is a date column or the rows drift.
  std::optional<bool> ordered;
  std::filesystem::path test_path;
  double test_fraction = 0.2;
  /// Whether a number that is often missing gets a column that says so. Unset: true for `fit`.
  std::optional<bool> mark_missing;
  ReadOptions read;
};

template <class Keys>
void list_keys(DataOptions& options, Keys&& keys) {
  keys("path", options.path);
  keys("target", options.target);
  keys("task", options.task);
  keys("features", options.features);
  keys("ignore", options.ignore);
  keys("ordered", options.ordered);
  keys("test_path", options.test_path);
  keys("test_fraction", options.test_fraction);
  keys("mark_missing", options.mark_missing);
  list_keys(options.read, keys);
}

/// Whether a model learns a series' values, or their changes from the last known one.
enum class Form { level, change };
inline std::vector<std::string> names_of(Form) {
  return {"level", "change"};
}

/// A number means every lag up to it.
using Lags = std::variant<std::size_t, std::vector<std::size_t>>;

struct SeriesOptions {
  std::vector<std::string> time;
  /// The columns of a table with one row a day, as names or a "first:last" run. Empty: detected by names like hours.
  std::vector<std::string> block;
  /// Of the target. Empty: the last few, and those of the series' seasons. 0: none, which makes a soft sensor.
  Lags lags = std::vector<std::size_t>{};
  /// Of the other columns. Empty: their last value.
  Lags input_lags = std::vector<std::size_t>{};
  std::size_t horizon = 1;
  std::vector<std::string> known;
  bool calendar = true;
  /// The season's length in steps. 0: detected from the spacing or the values.
  std::size_t season = 0;
  /// Unset: validation chooses.
  std::optional<Form> form;
  /// The length of the sliding training window. 0: the number of training rows in a backtest, and no limit in an
  /// update.
  std::size_t window = 0;
  /// The steps between searches in a backtest. 0: never tune again.
  std::size_t retune_every = 0;
  /// The hour of the local clock at which a backtest forecasts, once a day. Unset: after every value.
  std::optional<double> origin_hour;

  [[nodiscard]] bool is_soft_sensor() const { return lags == Lags(std::size_t{0}); }
};

template <class Keys>
void list_keys(SeriesOptions& options, Keys&& keys) {
  keys("time", options.time);
  keys("block", options.block);
  keys("lags", options.lags);
  keys("input_lags", options.input_lags);
  keys("horizon", options.horizon);
  keys("known", options.known);
  keys("calendar", options.calendar);
  keys("season", options.season);
  keys("form", options.form);
  keys("window", options.window);
  keys("retune_every", options.retune_every);
  keys("origin_hour", options.origin_hour);
}

}  // namespace flockfit::data
