// Declaring a plugin's options, and reading their values. In a declaration, `preset` is the default value. Its texts
// are not copied, so they must be string literals or last as long as the plugin.
#pragma once

#include <flockfit/abi.h>

#include <cmath>
#include <flockfit/sizes.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace flockfit::sdk {

/// The values that an option allows, including both ends.
struct Range {
  double minimum;
  double maximum;
};

inline flockfit_option flag(const char* name, bool preset, const char* help) {
  return {sizeof(flockfit_option), name, help, FLOCKFIT_OPTION_FLAG, preset ? 1.0 : 0.0, 0, 1, nullptr, nullptr};
}

inline flockfit_option integer(const char* name, double preset, Range range, const char* help) {
  return {sizeof(flockfit_option), name,    help,   FLOCKFIT_OPTION_INTEGER, preset, range.minimum,
          range.maximum,           nullptr, nullptr};
}

inline flockfit_option real(const char* name, double preset, Range range, const char* help) {
  return {sizeof(flockfit_option), name,    help,   FLOCKFIT_OPTION_REAL, preset, range.minimum,
          range.maximum,           nullptr, nullptr};
}

/// `choices` are separated by commas; nullptr allows any text.
inline flockfit_option choice(const char* name, const char* preset, const char* choices, const char* help) {
  return {sizeof(flockfit_option), name, help, FLOCKFIT_OPTION_TEXT, 0, 0, 0, preset, choices};
}

/// The items of `preset` are separated by commas.
inline flockfit_option list(const char* name, const char* preset, const char* help) {
  return {sizeof(flockfit_option), name, help, FLOCKFIT_OPTION_LIST, 0, 0, 0, preset, nullptr};
}

/// The options' values, which the host has checked against their declarations. Each call looks a name up, so read an
/// option once, outside hot loops. Reading an undeclared option throws std::logic_error, but `list` returns no items.
///
/// This is a view of the host's memory. An optimizer may use it throughout its loop, and a plugin of any other kind
/// only in its constructor.
class Options {
 public:
  explicit Options(const flockfit_settings& settings) : settings_(&require_whole(&settings)) {}

  [[nodiscard]] double real(const char* name) const {
    const double value = settings_->number(settings_->context, name);
    if (std::isnan(value)) throw undeclared(name);
    return value;
  }
  /// For an `integer` option that cannot be negative. Read any other with `real`.
  [[nodiscard]] std::size_t count(const char* name) const { return static_cast<std::size_t>(real(name)); }
  [[nodiscard]] bool flag(const char* name) const { return real(name) != 0; }

  [[nodiscard]] std::string text(const char* name) const {
    const char* value = settings_->text(settings_->context, name, 0);
    if (value == nullptr) throw undeclared(name);
    return value;
  }

  [[nodiscard]] std::vector<std::string> list(const char* name) const {
    std::vector<std::string> items;
    while (const char* item = settings_->text(settings_->context, name, items.size())) items.emplace_back(item);
    return items;
  }

 private:
  static std::logic_error undeclared(const char* name) {
    return std::logic_error(std::string("it reads the option '") + name + "', but declares none of that name and type");
  }

  const flockfit_settings* settings_;
};

}  // namespace flockfit::sdk
