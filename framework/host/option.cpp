#include "host/option.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace flockfit::host {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> items_of(const char* text) {
  return text == nullptr || *text == '\0' ? std::vector<std::string>{} : split(text, ',');
}

OptionValue default_of(const flockfit_option& declared) {
  switch (declared.type) {
    case FLOCKFIT_OPTION_FLAG:
      return declared.default_number != 0;
    case FLOCKFIT_OPTION_INTEGER:
      return static_cast<std::int64_t>(declared.default_number);
    case FLOCKFIT_OPTION_REAL:
      return declared.default_number;
    case FLOCKFIT_OPTION_TEXT:
      return text_or_empty(declared.default_text);
    case FLOCKFIT_OPTION_LIST:
      return items_of(declared.default_text);
    default:
      throw InputError("its option '{}' has the unknown type {}", declared.name, declared.type);
  }
}

double number_in(const OptionValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? *real : not_a_number;
}

const OptionValue* find_value(const void* context, const char* name) {
  const auto& values = *static_cast<const OptionValues*>(context);
  const auto found = values.find(name);
  return found == values.end() ? nullptr : &found->second;
}

}  // namespace

std::string to_text(const OptionValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("{:?}", *text);
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

Option::Option(const flockfit_option& declared)
    : name(declared.name),
      help(text_or_empty(declared.help)),
      default_value(default_of(declared)),
      minimum(declared.minimum),
      maximum(declared.maximum),
      choices(items_of(declared.choices)) {}

// OptionValue lists its alternatives in the order of the FLOCKFIT_OPTION constants, so a value's index is its type.
std::string Option::accepts() const {
  switch (default_value.index()) {
    case FLOCKFIT_OPTION_FLAG:
      return "true or false";
    case FLOCKFIT_OPTION_INTEGER:
      return fmt::format("a whole number from {} to {}", minimum, maximum);
    case FLOCKFIT_OPTION_REAL:
      return fmt::format("a number from {} to {}", minimum, maximum);
    case FLOCKFIT_OPTION_TEXT:
      return choices.empty() ? "text" : "one of " + join(choices, ", ");
    default:
      return "a list of names";
  }
}

OptionValue Option::checked(OptionValue value, const std::string& key) const {
  const std::size_t type = default_value.index();
  if (type == FLOCKFIT_OPTION_REAL && value.index() == FLOCKFIT_OPTION_INTEGER) value = number_in(value);
  if (type == FLOCKFIT_OPTION_LIST && value.index() == FLOCKFIT_OPTION_TEXT) {
    value = std::vector<std::string>{std::get<std::string>(value)};
  }
  const bool numeric = type == FLOCKFIT_OPTION_INTEGER || type == FLOCKFIT_OPTION_REAL;
  if (value.index() != type || (numeric && !(number_in(value) >= minimum && number_in(value) <= maximum))) {
    throw InputError("{} is {}, but must be {}", key, to_text(value), accepts());
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr && !choices.empty() && std::ranges::find(choices, *text) == choices.end()) {
    throw InputError("{} is {}, which is not known. {}", key, to_text(value), suggest(*text, choices));
  }
  return value;
}

flockfit_settings settings_view(const OptionValues& values) {
  const auto number = [](const void* context, const char* name) {
    const OptionValue* value = find_value(context, name);
    return value == nullptr ? not_a_number : number_in(*value);
  };
  const auto text = [](const void* context, const char* name, std::size_t index) -> const char* {
    const OptionValue* value = find_value(context, name);
    if (const auto* one = std::get_if<std::string>(value)) return index == 0 ? one->c_str() : nullptr;
    const auto* items = std::get_if<std::vector<std::string>>(value);
    return items != nullptr && index < items->size() ? (*items)[index].c_str() : nullptr;
  };
  return {sizeof(flockfit_settings), &values, number, text};
}

}  // namespace flockfit::host
