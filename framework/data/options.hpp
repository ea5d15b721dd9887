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

struct DataOptions {
  std::filesystem::path path;
  /// Names or 1-based positions. Empty: one is guessed.
  std::vector<std::string> target;
  std::vector<std::string> features;
  std::vector<std::string> ignore;
  /// Unset: if there is a date column, or the rows drift.
  std::optional<bool> ordered;
  std::filesystem::path test_path;
  double test_fraction = 0.2;
  ReadOptions read;
};

template <class Keys>
void list_keys(DataOptions& options, Keys&& keys) {
  keys("path", options.path);
  keys("target", options.target);
  keys("features", options.features);
  keys("ignore", options.ignore);
  keys("ordered", options.ordered);
  keys("test_path", options.test_path);
  keys("test_fraction", options.test_fraction);
  list_keys(options.read, keys);
}

/// Whether a model learns a series' values, or their changes from the last known one.
enum class Form { level, change };
inline std::vector<std::string> names_of(Form) {
  return {"level", "change"};
}

struct SeriesOptions {
  std::vector<std::string> time;
  /// Columns, or a "first:last" run, that hold one row's values in turn. Empty: if they are named like a day's hours.
  std::vector<std::string> block;
  /// A number means every lag up to it. Empty: the last few, and those of the series' seasons.
  std::variant<std::size_t, std::vector<std::size_t>> lags = std::vector<std::size_t>{};
  std::size_t horizon = 1;
  std::vector<std::string> known;
  bool calendar = true;
  /// In steps. 0: as the spacing or the values suggest.
  std::size_t season = 0;
  /// Unset: validation chooses.
  std::optional<Form> form;
  /// 0: for a backtest, as many as there are training rows; for an update, no limit.
  std::size_t window = 0;
  /// 0: never.
  std::size_t retune_every = 0;
};

template <class Keys>
void list_keys(SeriesOptions& options, Keys&& keys) {
  keys("time", options.time);
  keys("block", options.block);
  keys("lags", options.lags);
  keys("horizon", options.horizon);
  keys("known", options.known);
  keys("calendar", options.calendar);
  keys("season", options.season);
  keys("form", options.form);
  keys("window", options.window);
  keys("retune_every", options.retune_every);
}

}  // namespace flockfit::data
