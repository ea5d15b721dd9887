// Office Open XML workbooks (ECMA-376, part 1, chapter 18).
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "io/table/container.hpp"
#include "io/table/modules/number_formats.hpp"
#include "io/table/modules/utf16.hpp"
#include "io/table/modules/xml_archive.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

bool is_true(std::string_view attribute) {
  return attribute == "1" || attribute == "true";
}

/// Reads "B2:C5". Anything else gives a range without cells.
CellRange range_of(std::string_view reference) {
  const std::size_t colon = reference.find(':');
  const CellAddress first = parse_address(reference.substr(0, colon)).value_or(CellAddress{});
  const CellAddress last = parse_address(reference.substr(colon + 1)).value_or(CellAddress{});
  if (first.row == 0 || first.column == 0) return {0, 0, 0, 0};
  return {first.row - 1, first.column - 1, last.row, last.column};
}

/// Characters that XML cannot hold are written as _xHHHH_, in UTF-16.
std::string unescaped(std::string_view text) {
  constexpr std::size_t escape_size = 7;
  std::string result;
  std::u16string units;
  for (std::size_t at = 0; (at = text.find("_x", at)) != std::string_view::npos;) {
    const std::string_view escape = text.substr(at, escape_size);
    std::uint16_t unit = 0;
    if (escape.size() < escape_size || escape.back() != '_' ||
        std::from_chars(&escape[2], &escape.back(), unit, 16).ptr != &escape.back()) {
      ++at;
      continue;
    }
    if (at > 0) result.append(utf8_from(std::exchange(units, {}))).append(text.substr(0, at));
    units += static_cast<char16_t>(unit);
    text.remove_prefix(std::exchange(at, 0) + escape_size);
  }
  return result.append(utf8_from(units)).append(text);
}

/// Gathers the runs of a string, without the pronunciation that Japanese text carries along.
class RichText {
 public:
  void open(std::string_view tag) { phonetic_ = phonetic_ || tag == "rPh"; }

  void close(std::string_view tag, std::string_view text) {
    phonetic_ = phonetic_ && tag != "rPh";
    if (tag == "t" && !phonetic_) text_ += unescaped(text);
  }

  [[nodiscard]] std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
  bool phonetic_ = false;
};

struct Relationship {
  std::string type;
  std::string entry;
};

/// What a cell's tag says, and what has been seen inside it.
struct OpenCell {
  std::size_t row = 0;
  std::size_t column = 0;
  std::string type;
  std::size_t style = 0;
  bool has_formula = false;
  std::string value;
};

/// Calls visit(cell) while it returns true, and collects the sheet's formatting.
template <class Visit>
void walk_sheet(const XmlArchive& archive, const std::string& entry, SheetFormatting& formatting, const Visit& visit) {
  CellAddress at;
  OpenCell cell;
  RichText inline_text;
  // An array formula is written only in the first of its cells.
  std::vector<CellRange> arrays;
  const auto open = [&](const XmlTag& tag) {
    if (tag.name == "c") {
      // Addresses may be left out, for the next cell or row.
      const std::size_t column = parse_address(tag["r"]).value_or(CellAddress{}).column;
      at.column = column > 0 ? column : at.column + 1;
      cell = {at.row - 1, at.column - 1, std::string(tag["t"]), whole_number(tag["s"]).value_or(0)};
      for (const CellRange& array : arrays) cell.has_formula |= contains(array, cell.row, cell.column);
    } else if (tag.name == "row") {
      at = {.row = whole_number(tag["r"]).value_or(at.row + 1)};
      if (is_true(tag["hidden"]) || tag["ht"] == "0") formatting.hidden_rows.insert(at.row - 1);
      std::erase_if(arrays, [&](const CellRange& array) { return array.end_row < at.row; });
    } else if (tag.name == "f") {
      if (!cell.has_formula && tag["t"] == "array") arrays.push_back(range_of(tag["ref"]));
      cell.has_formula = true;
    } else if (tag.name == "mergeCell") {
      formatting.merged.push_back(range_of(tag["ref"]));
    } else if (tag.name == "col" && (is_true(tag["hidden"]) || tag["width"] == "0")) {
      formatting.hidden_columns.push_back({.first_column = whole_number(tag["min"]).value_or(0) - 1,
                                           .end_column = whole_number(tag["max"]).value_or(0)});
    } else {
      inline_text.open(tag.name);
    }
  };
  const auto close = [&](std::string_view tag, std::string_view text) {
    if (tag == "v") cell.value = cell.type == "str" ? unescaped(text) : text;
    inline_text.close(tag, text);
    if (tag == "is") cell.value = inline_text.take();
    return tag != "c" || at.row == 0 || at.column == 0 || visit(cell);
  };
  archive.parse(entry, {open, close});
}

class XlsxWorkbook : public Container {
 public:
  explicit XlsxWorkbook(const char* path) : archive_(path) {
    const std::string workbook = find_workbook();
    const auto related = relationships_of(workbook);
    read_sheet_list(workbook, related);
    bool has_styles = false;
    for (const auto& [id, relationship] : related) {
      if (!archive_.has(relationship.entry)) continue;
      if (relationship.type == "sharedStrings" && strings_.empty()) read_strings(relationship.entry);
      if (relationship.type == "styles" && !std::exchange(has_styles, true)) read_styles(relationship.entry);
    }
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return sheets_; }

  SheetFormatting read(std::size_t part, const CellSink& sink) override {
    const std::string& entry = sheet_entries_.at(part);
    SheetFormatting formatting;
    std::optional<std::set<std::size_t>> calculated;
    walk_sheet(archive_, entry, formatting, [&](const OpenCell& cell) {
      // Libraries that cannot calculate save 0 for every formula, and ask for a calculation when the file is opened.
      if (recalculates_on_load_ && cell.has_formula && cell.value == "0") {
        if (!calculated) calculated = columns_with_results(entry);
        if (!calculated->contains(cell.column)) return sink(cell.row, cell.column, {.text = uncalculated_formula});
      }
      const Cell content = interpret(cell, formatting);
      return content.empty() || sink(cell.row, cell.column, content);
    });
    return formatting;
  }

 private:
  [[nodiscard]] std::map<std::string, Relationship> relationships_of(const std::filesystem::path& entry) const {
    std::map<std::string, Relationship> related;
    const std::string list = entry.parent_path() / "_rels" / entry.filename().concat(".rels");
    if (!archive_.has(list)) return related;
    archive_.parse(list, {[&](const XmlTag& tag) {
                     if (tag.name != "Relationship") return;
                     const std::string_view type = tag["Type"];
                     std::string target(tag["Target"]);
                     std::ranges::replace(target, '\\', '/');
                     related[std::string(tag["Id"])] = {
                         std::string(type.substr(type.rfind('/') + 1)),
                         (entry.parent_path() / target).lexically_normal().relative_path()};
                   }});
    return related;
  }

  [[nodiscard]] std::string find_workbook() const {
    for (const auto& [id, relationship] : relationships_of("")) {
      if (relationship.type == "officeDocument" && relationship.entry.ends_with(".xml")) return relationship.entry;
    }
    throw InputError("it is a zip, but no .xlsx workbook. Unpack it, or save the table as .xlsx or CSV.");
  }

  void read_sheet_list(const std::string& workbook, const std::map<std::string, Relationship>& related) {
    archive_.parse(workbook, {[&](const XmlTag& tag) {
                     // Excel adds a second workbookPr, in another namespace, which says nothing of dates.
                     if (tag.name == "workbookPr" && is_true(tag["date1904"])) formats_.count_from_1904();
                     if (tag.name == "calcPr") recalculates_on_load_ = is_true(tag["fullCalcOnLoad"]);
                     const auto found = tag.name == "sheet" ? related.find(std::string(tag["id"])) : related.end();
                     if (found == related.end() || found->second.type != "worksheet") return;
                     sheets_.push_back({.name = unescaped(tag["name"]), .hidden = tag["state"].ends_with("idden")});
                     sheet_entries_.push_back(found->second.entry);
                   }});
  }

  void read_strings(const std::string& entry) {
    RichText string;
    archive_.parse(entry, {[&](const XmlTag& tag) { string.open(tag.name); },
                           [&](std::string_view tag, std::string_view text) {
                             string.close(tag, text);
                             if (tag == "si") strings_.push_back(string.take());
                             return true;
                           }});
  }

  void read_styles(const std::string& entry) {
    bool in_cell_styles = false;
    const auto open = [&](const XmlTag& tag) {
      const std::size_t format = whole_number(tag["numFmtId"]).value_or(0);
      if (tag.name == "numFmt") formats_.define(format, tag["formatCode"]);
      in_cell_styles = in_cell_styles || tag.name == "cellXfs";
      if (in_cell_styles && tag.name == "xf") formats_.add_style(format);
    };
    archive_.parse(entry, {open, [](std::string_view tag, std::string_view) { return tag != "cellXfs"; }});
  }

  /// The columns in which some formula has a saved value other than 0.
  [[nodiscard]] std::set<std::size_t> columns_with_results(const std::string& entry) const {
    std::set<std::size_t> columns;
    SheetFormatting unused;
    walk_sheet(archive_, entry, unused, [&](const OpenCell& cell) {
      if (cell.has_formula && !cell.value.empty() && cell.value != "0") columns.insert(cell.column);
      return true;
    });
    return columns;
  }

  [[nodiscard]] Cell interpret(const OpenCell& cell, SheetFormatting& formatting) const {
    if (cell.value.empty()) return {.text = cell.has_formula && cell.type != "str" ? uncalculated_formula : ""};
    if (cell.type == "s") {
      const std::size_t index = whole_number(cell.value).value_or(strings_.size());
      if (index >= strings_.size()) throw InputError("it is a damaged workbook (a text is missing). Save it again.");
      return {.text = strings_[index]};
    }
    if (cell.type == "d") return formats_.iso_cell(cell.value, cell.style, cell.column, formatting);
    const bool is_numeric = cell.type.empty() || cell.type == "n" || cell.type == "b";
    const double number = is_numeric ? plain_number(cell.value) : no_value;
    if (std::isnan(number)) return {.text = cell.value};
    return cell.type == "b" ? number_cell(number) : formats_.cell(number, cell.style, cell.column, formatting);
  }

  XmlArchive archive_;
  std::vector<ContainerPart> sheets_;
  std::vector<std::string> sheet_entries_;
  std::vector<std::string> strings_;
  NumberFormats formats_;
  bool recalculates_on_load_ = false;
};

}  // namespace
}  // namespace flockfit::data

flockfit::data::Container* flockfit_open_container(const char* path) {
  return new flockfit::data::XlsxWorkbook(path);
}
