#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace flockfit {

/// The user's input is wrong (exit status 2). The message names the file, the line or key, the value and what to do.
class InputError : public std::invalid_argument {
 public:
  template <class... Arguments>
  explicit InputError(fmt::format_string<Arguments...> message, Arguments&&... arguments)
      : std::invalid_argument(fmt::format(message, std::forward<Arguments>(arguments)...)) {}
};

/// Any other error (exit status 1).
class Failure : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Failure(fmt::format_string<Arguments...> message, Arguments&&... arguments)
      : std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace flockfit
