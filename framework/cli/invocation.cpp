#include "cli/invocation.hpp"

#include <charconv>

#include "base/error.hpp"

namespace flockfit::cli {
namespace {

template <class Number>
std::optional<Number> parse_option(const Invocation& invocation, const std::string& option, std::string_view form) {
  if (!invocation.has(option)) return std::nullopt;
  const std::string text = invocation.text(option);
  Number number{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
    throw InputError("--{} {} must be {}", option, text, form);
  }
  return number;
}

}  // namespace

std::vector<std::string> Invocation::all(const std::string& option) const {
  return has(option) ? options.at(option) : std::vector<std::string>();
}

std::string Invocation::text(const std::string& option, const std::string& preset) const {
  return has(option) ? options.at(option).back() : preset;
}

std::optional<double> Invocation::number(const std::string& option) const {
  return parse_option<double>(*this, option, "a number, such as 0.9");
}

std::optional<std::size_t> Invocation::count(const std::string& option) const {
  return parse_option<std::size_t>(*this, option, "a whole number that is not negative");
}

std::vector<std::filesystem::path> Invocation::plugin_folders() const {
  const std::vector<std::string> folders = all("plugin-dir");
  return {folders.begin(), folders.end()};
}

}  // namespace flockfit::cli
