#include "io/prepare/target_guess.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/samples.hpp"
#include "io/prepare/identifiers.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

using Candidates = std::vector<const Column*>;

constexpr std::ptrdiff_t fewest_wavelengths = 10;

std::string without(std::string name, std::string_view characters) {
  std::erase_if(name, [&](char character) { return characters.find(character) != std::string_view::npos; });
  return name;
}

Candidates named_like_targets(const Table& table, const Candidates& candidates) {
  constexpr std::array<std::string_view, 6> names{"target",      "targetvar", "targetvariable",
                                                  "targetvalue", "label",     "response"};
  Candidates named;
  Candidates named_y;
  for (const Column* column : candidates) {
    if (column->hidden || column->type != ColumnType::number) continue;
    const std::string name = without(lowercase(column->name), " _-.");
    if (std::ranges::count(names, name) > 0) named.push_back(column);
    if (name == "y") named_y.push_back(column);
  }
  // Beside an x, a y that is not last is more often a coordinate.
  if (!named_y.empty() && named_y.back() != candidates.back() && table.find("x") != nullptr) named_y.clear();
  return named.empty() ? named_y : named;
}

bool is_counter(const Table& table, const Column& column) {
  return numbers_rows(column, positions(0, table.rows()), table.has_header && column.name == "column_1");
}

// The last of many columns whose names differ only in a number, while another column could be the target.
bool ends_spectrum(const Table& table, const Candidates& candidates) {
  const auto stem_of = [](const Column* column) { return without(column->name, "0123456789.,"); };
  const std::string stem = stem_of(candidates.back());
  const auto before = std::find_if(candidates.rbegin(), candidates.rend(),
                                   [&](const Column* column) { return stem_of(column) != stem; });
  return before - candidates.rbegin() >= fewest_wavelengths &&
         std::any_of(before, candidates.rend(), [&](const Column* column) {
           return column->type == ColumnType::number && !column->name.starts_with("column_") &&
                  !is_counter(table, *column);
         });
}

[[noreturn]] void ask_for_target(const Table& table, const std::string& doubt) {
  throw InputError("{}: which column is to be predicted? {}. Name the target with --target or data.target.",
                   table.path.string(), doubt);
}

}  // namespace

const Column& guess_target(const Table& table, const Candidates& candidates) {
  const Column& last = *candidates.back();
  if (const Candidates named = named_like_targets(table, candidates); !named.empty()) {
    if (named.size() == 1 || named.back() == &last) return *named.back();
    ask_for_target(table,
                   fmt::format("Both {} and {} are named like one", quote(named[0]->name), quote(named[1]->name)));
  }
  const auto doubt_last = [&](std::string_view doubt) {
    ask_for_target(table, fmt::format("The last one, {}, {}", quote(last.name), doubt));
  };
  if (last.hidden) doubt_last("is hidden");
  if (candidates.size() > 1 && is_counter(table, last)) doubt_last("only numbers the rows");
  const Naming naming = naming_of(last.name);
  if ((naming == Naming::id || naming == Naming::subject) && holds_labels(last, positions(0, table.rows()))) {
    doubt_last("is an identifier");
  }
  if (ends_spectrum(table, candidates)) doubt_last("ends a run of numbered columns, such as a spectrum");
  return last;
}

}  // namespace flockfit::data
