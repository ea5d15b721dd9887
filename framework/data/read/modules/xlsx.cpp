// Office Open XML workbooks (ECMA-376, part 1, chapter 18).
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "data/read/container.hpp"
#include "data/read/modules/xml_archive.hpp"
#include "data/read/spreadsheet.hpp"

namespace flockfit::data {
namespace {

/// The numbers from 27 on are the East Asian and Thai formats.
bool is_built_in_time_format(std::size_t id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 || (id >= 50 && id <= 58) ||
         (id >= 71 && id <= 81);
}

/// Looks for the letters of a date outside quotes, brackets and escapes. [h]:mm is a duration, and stays a number.
bool is_time_format_code(std::string_view code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char letter = code[at];
    const std::string_view rest = code.substr(at + 1);
    if (letter == '[' &&
        (rest.starts_with('h') || rest.starts_with("m]") || rest.starts_with("mm]") || rest.starts_with('s')))
      return false;
    if (letter == '"' || letter == '[') {
      at = std::min(code.find(letter == '"' ? '"' : ']', at + 1), code.size());
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else if (letter == '#' || letter == '0') {
      return false;
    } else if (std::string_view("ymdhYMDH").find(letter) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

/// Gathers the runs of a string, without the pronunciation that Japanese text carries along.
class RichText {
 public:
  void open(std::string_view tag) { phonetic_ = phonetic_ || tag == "rPh"; }

  void close(std::string_view tag, std::string_view text) {
    phonetic_ = phonetic_ && tag != "rPh";
    if (tag != "t" || phonetic_) return;
    constexpr std::string_view escaped_return = "_x000D_";
    for (std::size_t at = 0; (at = text.find(escaped_return)) != std::string_view::npos;) {
      text_ += text.substr(0, at);
      text.remove_prefix(at + escaped_return.size());
    }
    text_ += text;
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
  std::string type;
  std::size_t style = 0;
  bool has_formula = false;
  std::string value;
};

class XlsxWorkbook : public Container {
 public:
  explicit XlsxWorkbook(const char* path) : archive_(path) {
    const std::string workbook = find_workbook();
    const auto related = relationships_of(workbook);
    read_sheet_list(workbook, related);
    for (const auto& [id, relationship] : related) {
      if (!archive_.has(relationship.entry)) continue;
      if (relationship.type == "sharedStrings" && strings_.empty()) read_strings(relationship.entry);
      if (relationship.type == "styles" && style_is_time_.empty()) read_styles(relationship.entry);
    }
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return sheets_; }

  void read(std::size_t part, const CellSink& sink) override {
    CellAddress at;
    OpenCell cell;
    RichText inline_text;
    const auto open = [&](const XmlTag& tag) {
      if (tag.name == "c") {
        // Addresses may be left out, for the next cell or row.
        const std::size_t column = parse_address(tag["r"]).value_or(CellAddress{}).column;
        at.column = column > 0 ? column : at.column + 1;
        cell = {.type = std::string(tag["t"]), .style = whole_number(tag["s"]).value_or(0)};
      } else if (tag.name == "row") {
        at = {.row = whole_number(tag["r"]).value_or(at.row + 1)};
      } else {
        cell.has_formula = cell.has_formula || tag.name == "f";
        inline_text.open(tag.name);
      }
    };
    const auto close = [&](std::string_view tag, std::string_view text) {
      if (tag == "v") cell.value = text;
      inline_text.close(tag, text);
      if (tag == "is") cell.value = inline_text.take();
      if (tag != "c" || at.row == 0 || at.column == 0) return tag != "sheetData";
      const Cell content = interpret(cell);
      return content.empty() || sink(at.row - 1, at.column - 1, content);
    };
    archive_.parse(sheet_entries_.at(part), {open, close});
  }

 private:
  [[nodiscard]] std::map<std::string, Relationship> relationships_of(const std::filesystem::path& entry) const {
    std::map<std::string, Relationship> related;
    const std::string list = entry.parent_path() / "_rels" / entry.filename().concat(".rels");
    if (!archive_.has(list)) return related;
    archive_.parse(list, {[&](const XmlTag& tag) {
                     if (tag.name != "Relationship") return;
                     const std::string_view type = tag["Type"];
                     related[std::string(tag["Id"])] = {
                         std::string(type.substr(type.rfind('/') + 1)),
                         (entry.parent_path() / tag["Target"]).lexically_normal().relative_path()};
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
                     if (tag.name == "workbookPr") from_1904_ = tag["date1904"] == "1" || tag["date1904"] == "true";
                     const auto found = tag.name == "sheet" ? related.find(std::string(tag["id"])) : related.end();
                     if (found == related.end() || found->second.type != "worksheet") return;
                     sheets_.push_back({.name = std::string(tag["name"]), .hidden = tag["state"].ends_with("idden")});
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
    std::map<std::size_t, bool> custom;
    bool in_cell_styles = false;
    const auto open = [&](const XmlTag& tag) {
      const std::size_t format = whole_number(tag["numFmtId"]).value_or(0);
      if (tag.name == "numFmt") custom[format] = is_time_format_code(tag["formatCode"]);
      in_cell_styles = in_cell_styles || tag.name == "cellXfs";
      if (in_cell_styles && tag.name == "xf") {
        style_is_time_.push_back(custom.contains(format) ? custom[format] : is_built_in_time_format(format));
      }
    };
    archive_.parse(entry, {open, [](std::string_view tag, std::string_view) { return tag != "cellXfs"; }});
  }

  [[nodiscard]] Cell interpret(const OpenCell& cell) const {
    if (cell.value.empty()) return {.text = cell.has_formula && cell.type != "str" ? "#UNCALCULATED formula" : ""};
    if (cell.type == "s") {
      const std::size_t index = whole_number(cell.value).value_or(strings_.size());
      if (index >= strings_.size()) throw InputError("it is a damaged workbook (a text is missing). Save it again.");
      return {.text = strings_[index]};
    }
    double number = 0;
    const char* const end = cell.value.data() + cell.value.size();
    const bool is_numeric = cell.type.empty() || cell.type == "n" || cell.type == "b";
    const auto parsed = std::from_chars(cell.value.data(), end, number);
    if (!is_numeric || parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(number))
      return {.text = cell.value};
    const bool shows_time = cell.style < style_is_time_.size() && style_is_time_[cell.style];
    const double time = shows_time ? time_from_serial(number, from_1904_) : no_value;
    return std::isnan(time) ? Cell{.kind = CellKind::number, .value = number}
                            : Cell{.kind = CellKind::time, .value = time};
  }

  XmlArchive archive_;
  std::vector<ContainerPart> sheets_;
  std::vector<std::string> sheet_entries_;
  std::vector<std::string> strings_;
  std::vector<bool> style_is_time_;
  bool from_1904_ = false;
};

}  // namespace
}  // namespace flockfit::data

flockfit::data::Container* flockfit_open_container(const char* path) {
  return new flockfit::data::XlsxWorkbook(path);
}
