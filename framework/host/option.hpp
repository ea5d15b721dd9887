#pragma once

#include <flockfit/abi.h>

#include <flockfit/spec.hpp>

#include <string>
#include <vector>

namespace flockfit::host {

/// A plugin may give a null pointer in place of an empty text.
[[nodiscard]] inline std::string text_or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

/// The value as a pipeline file would spell it.
[[nodiscard]] std::string to_text(const OptionValue& value);

/// An option as a plugin declares it.
struct Option {
  explicit Option(const flockfit_option& declared);

  std::string name;
  std::string help;
  /// Its type is the option's type.
  OptionValue default_value;
  double minimum;
  double maximum;
  std::vector<std::string> choices;

  /// What it takes, in words: "a whole number from 3 to 100".
  [[nodiscard]] std::string accepts() const;

  /// The value in this option's type. Throws InputError, naming `key`, if it does not fit.
  [[nodiscard]] OptionValue checked(OptionValue value, const std::string& key) const;
};

/// The ABI's view of the options, which is valid as long as `values` is.
[[nodiscard]] flockfit_settings settings_view(const OptionValues& values);

}  // namespace flockfit::host
