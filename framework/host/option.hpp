#pragma once

#include <flockfit/abi.h>

#include <flockfit/spec.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace flockfit::host {

/// As a pipeline file would spell it.
[[nodiscard]] std::string to_text(const OptionValue& value);

/// An option as a plugin declares it.
struct Option {
  explicit Option(const flockfit_option& declared);

  std::string name;
  std::string help;
  /// Its type is the option's type.
  OptionValue preset;
  double minimum;
  double maximum;
  std::vector<std::string> choices;

  /// What it takes, in words: "a whole number from 3 to 100".
  [[nodiscard]] std::string accepts() const;

  /// The value in this option's type. Throws InputError, naming `key`, if it does not fit.
  [[nodiscard]] OptionValue checked(OptionValue value, const std::string& key) const;
};

/// The view that a plugin reads. It lasts as long as `values`.
[[nodiscard]] flockfit_settings settings_view(const OptionValues& values);

}  // namespace flockfit::host
