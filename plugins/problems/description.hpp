// Pieces of the text that `plugin show` prints.
#pragma once

#include <algorithm>
#include <cstddef>
#include <sstream>
#include <string>

namespace flockfit::problems {

/// Joins words and numbers.
template <class... Parts>
std::string text_of(const Parts&... parts) {
  std::ostringstream text;
  text.precision(10);
  (text << ... << parts);
  return text.str();
}

/// With spaces up to `width`, and at least one.
inline std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

}  // namespace flockfit::problems
