#include "io/table/table.hpp"

#include <cmath>

#include "base/error.hpp"
#include "data/times.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

std::string Column::time_text(double time) const {
  const auto row = static_cast<std::size_t>(std::ranges::find(values, time) - values.begin());
  if (row < offsets.size() && !std::isnan(offsets[row])) return format_time_with_offset(time, offsets[row]);
  return format_time(time, time_format_for(values));
}

std::vector<double> Column::local_times() const {
  std::vector<double> times = values;
  for (std::size_t row = 0; row < offsets.size(); ++row) times[row] += std::isnan(offsets[row]) ? 0 : offsets[row];
  return times;
}

std::string level_key(std::string_view level) {
  std::string key = folded(level);
  if (key.size() > 1 && key.ends_with('.')) key.pop_back();
  return key.size() > 2 ? key : tidy(level);
}

const Column* Table::find(std::string_view name) const {
  if (const auto exact = std::ranges::find(columns, name, &Column::name); exact != columns.end()) return &*exact;
  const std::string wanted = name_key(name);
  const auto is_wanted = [&](const std::string& other) { return name_key(other) == wanted; };
  auto found = std::ranges::find_if(columns, is_wanted, &Column::name);
  if (found == columns.end()) {
    found =
        std::ranges::find_if(columns, [&](const Column& each) { return std::ranges::any_of(each.aliases, is_wanted); });
  }
  return found == columns.end() ? nullptr : &*found;
}

std::span<const Column> Table::variable(std::string_view name) const {
  if (new_data_options.variables.empty()) return {};
  const auto first = std::ranges::find(columns, fmt::format("{}_1", name), &Column::name);
  auto end = first;
  while (end != columns.end() && end->name == fmt::format("{}_{}", name, end - first + 1)) ++end;
  return {first, end};
}

const Column& Table::at(std::string_view name_or_position, std::string_view key) const {
  if (const Column* named = find(name_or_position)) return *named;
  if (const auto position = whole_number(name_or_position)) {
    if (*position >= 1 && *position <= columns.size()) return columns[*position - 1];
    throw InputError("{}: {} has no column {}. Positions run from 1 to {}.", key, path.string(), *position,
                     columns.size());
  }
  throw InputError("{}: {} has no column '{}'. {}", key, path.string(), name_or_position,
                   suggest(name_or_position, names_of_all(columns)));
}

}  // namespace flockfit::data
