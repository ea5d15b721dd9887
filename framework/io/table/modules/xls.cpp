// Binary Excel workbooks ([MS-XLS]). The workbook's globals come first in its stream, and say where each sheet starts.
#include <algorithm>
#include <bit>
#include <bitset>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "io/table/container.hpp"
#include "io/table/modules/biff_records.hpp"
#include "io/table/modules/number_formats.hpp"

namespace flockfit::data {
namespace {

using Byte = std::uint8_t;
using Word = std::uint16_t;

/// What all sheets share.
struct Globals {
  BiffEncoding encoding;
  NumberFormats formats;
  std::vector<std::string> strings;
  bool was_calculated_by_excel = false;
};

/// An RK number is a 30-bit integer or the upper 30 bits of a double, and may be in hundredths.
double number_from_rk(std::int32_t rk) {
  const double number = (rk & 2) != 0 ? rk >> 2 : std::bit_cast<double>(static_cast<std::uint64_t>(rk & ~3) << 32);
  return (rk & 1) != 0 ? number / 100 : number;
}

Cell error_cell(Byte code) {
  // clang-format off
  switch (code) {
    case 0x00: return {.text = "#NULL!"};
    case 0x07: return {.text = "#DIV/0!"};
    case 0x0F: return {.text = "#VALUE!"};
    case 0x17: return {.text = "#REF!"};
    case 0x1D: return {.text = "#NAME?"};
    case 0x24: return {.text = "#NUM!"};
    default: return {.text = "#N/A"};
  }
  // clang-format on
}

/// Reads a whole sheet, because its cells may be stored in any order.
class XlsSheet {
 public:
  XlsSheet(std::string_view stream, const Globals& globals) : records_(stream), globals_(globals) {
    if (records_.next() != RecordType::beginning_of_file) fail_as_damaged_xls();
    // An embedded chart has a beginning, cells and an end of its own.
    for (std::size_t depth = 1; depth > 0;) {
      const RecordType type = records_.next();
      if (type == RecordType::beginning_of_file) ++depth;
      if (type == RecordType::end_of_file) --depth;
      if (depth == 1) read_record(type);
    }
    if (awaits_text_ != nullptr) fail_as_damaged_xls();
    mark_uncalculated();
    if (!std::ranges::is_sorted(cells_, {}, &Entry::place)) std::ranges::stable_sort(cells_, {}, &Entry::place);
  }

  SheetFormatting deliver(const CellSink& sink) {
    for (auto next = cells_.begin(); next != cells_.end();) {
      const Entry& entry = *next++;
      const Cell cell = cell_of(entry);
      const bool is_overwritten = next != cells_.end() && next->place() == entry.place();
      if (!is_overwritten && !cell.empty() && !sink(entry.row, entry.column, cell)) break;
    }
    return std::move(formatting_);
  }

 private:
  struct Entry {
    Word row = 0;
    Word column = 0;
    Word style = 0;
    /// True for a formula whose saved result is 0 or empty text, which may be a placeholder.
    bool may_be_uncalculated = false;
    CellKind kind = CellKind::text;
    /// For text, its position in `texts_`. Entries are kept small because there can be millions.
    double value = 0;

    [[nodiscard]] unsigned place() const { return unsigned{row} << 16 | column; }
  };

  [[nodiscard]] Cell cell_of(const Entry& entry) const {
    if (entry.kind == CellKind::text) return {.text = texts_[static_cast<std::size_t>(entry.value)]};
    return {.kind = entry.kind, .value = entry.value};
  }

  void set(Entry& entry, const Cell& cell) {
    entry.kind = cell.kind;
    entry.value = cell.kind == CellKind::text ? static_cast<double>(texts_.size()) : cell.value;
    if (cell.kind == CellKind::text) texts_.push_back(cell.text);
  }

  Word word() { return records_.take<Word>(); }

  /// Every cell record starts with these fields.
  Entry& start_cell() { return cells_.emplace_back(Entry{word(), word(), word()}); }

  void set_number(Entry& entry, double number) {
    set(entry, globals_.formats.cell(number, entry.style, entry.column, formatting_));
  }

  Cell take_text() { return {.text = own_strings_.emplace_back(records_.take_text(word(), globals_.encoding))}; }

  void read_record(RecordType type) {
    switch (type) {
      case RecordType::number: {
        Entry& entry = start_cell();
        return set_number(entry, records_.take<double>());
      }
      case RecordType::rk:
      case RecordType::multiple_rk:
        return read_rk_numbers();
      case RecordType::shared_label: {
        Entry& entry = start_cell();
        const auto index = records_.take<std::uint32_t>();
        if (index >= globals_.strings.size()) fail_as_damaged_xls();
        return set(entry, {.text = globals_.strings[index]});
      }
      case RecordType::label:
      case RecordType::rich_string: {
        Entry& entry = start_cell();
        return set(entry, take_text());
      }
      case RecordType::boolean_or_error: {
        Entry& entry = start_cell();
        const auto value = records_.take<Byte>();
        return set(entry, records_.take<Byte>() != 0 ? error_cell(value) : number_cell(value));
      }
      case RecordType::formula:
        return read_formula();
      case RecordType::string:
        if (awaits_text_ != nullptr) set(*std::exchange(awaits_text_, nullptr), take_text());
        return;
      case RecordType::row:
        return read_row();
      case RecordType::column_info:
        return read_columns();
      case RecordType::merge_cells:
        return read_merges();
      default:
        return;
    }
  }

  /// After the first cell, each further one in the row has only a style and a number.
  void read_rk_numbers() {
    constexpr std::size_t bytes_of_a_cell = 6;
    for (Entry* entry = &start_cell();;) {
      set_number(*entry, number_from_rk(records_.take<std::int32_t>()));
      if (records_.remaining() < bytes_of_a_cell) return;
      entry = &cells_.emplace_back(Entry{entry->row, static_cast<Word>(entry->column + 1), word()});
    }
  }

  /// Only the saved result matters, so shared and array formulas are like any other.
  void read_formula() {
    enum Result : Byte { text, boolean, error };
    constexpr Word calculate_on_load = 2;
    if (awaits_text_ != nullptr) fail_as_damaged_xls();
    Entry& entry = start_cell();
    const auto result = records_.take<std::uint64_t>();
    const auto value = static_cast<Byte>(result >> 16);
    if (result >> 48 != 0xFFFF) {
      set_number(entry, std::bit_cast<double>(result));
      entry.may_be_uncalculated = result == 0 && (word() & calculate_on_load) != 0;
    } else if (static_cast<Byte>(result) == text) {
      awaits_text_ = &entry;
    } else if (static_cast<Byte>(result) == boolean) {
      set(entry, number_cell(value));
    } else if (static_cast<Byte>(result) == error) {
      set(entry, error_cell(value));
    } else {
      entry.may_be_uncalculated = !globals_.was_calculated_by_excel;
    }
    if (!entry.may_be_uncalculated) columns_with_results_.set(entry.column);
  }

  /// Libraries that cannot calculate save 0 or empty text for every formula. Such results are trusted only if other
  /// formulas have real ones.
  void mark_uncalculated() {
    const bool has_results = columns_with_results_.any();
    for (Entry& entry : cells_) {
      if (entry.may_be_uncalculated &&
          !(entry.kind == CellKind::text ? has_results : columns_with_results_[entry.column]))
        set(entry, {.text = uncalculated_formula});
    }
  }

  void read_row() {
    constexpr std::size_t bytes_before_flags = 10;
    constexpr Word hidden = 0x20;
    const Word row = word();
    records_.skip(bytes_before_flags);
    if ((word() & hidden) != 0) formatting_.hidden_rows.insert(row);
  }

  void read_columns() {
    const CellRange columns{.first_column = word(), .end_column = word() + 1U};
    const Word width = word();
    records_.skip(sizeof(Word));
    if (width == 0 || (word() & 1) != 0) formatting_.hidden_columns.push_back(columns);
  }

  void read_merges() {
    for (Word count = word(); count > 0; --count) {
      CellRange& merge = formatting_.merged.emplace_back();
      merge.first_row = word();
      merge.end_row = word() + 1U;
      merge.first_column = word();
      merge.end_column = word() + 1U;
    }
  }

  BiffRecords records_;
  const Globals& globals_;
  std::deque<Entry> cells_;
  std::vector<std::string_view> texts_{""};
  std::deque<std::string> own_strings_;
  /// The formula whose text comes in a record of its own.
  Entry* awaits_text_ = nullptr;
  std::bitset<1 << 16> columns_with_results_;
  SheetFormatting formatting_;
};

class XlsWorkbook : public Container {
 public:
  explicit XlsWorkbook(const char* path) : stream_(workbook_stream(path)) {
    constexpr Word biff8 = 0x600;
    constexpr Word worksheet = 0x10;
    BiffRecords records(stream_);
    if (const RecordType first = records.next(); first != RecordType::beginning_of_file) {
      // The older versions differ in the upper byte of this record's type.
      if (static_cast<Byte>(first) != static_cast<Byte>(RecordType::beginning_of_file)) fail_as_damaged_xls();
      throw InputError(
          "it is in the format of Excel 2, 3 or 4. Open it in a spreadsheet program and save it as .xlsx.");
    }
    globals_.encoding.is_unicode = records.take<Word>() == biff8;
    // Some exporters write one sheet, and put what globals they have into it.
    if (records.take<Word>() == worksheet) {
      sheets_.push_back({.name = "Sheet1"});
      offsets_.push_back(0);
    }
    read_globals(records);
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return sheets_; }

  SheetFormatting read(std::size_t part, const CellSink& sink) override {
    if (offsets_.at(part) > stream_.size()) fail_as_damaged_xls();
    return XlsSheet(std::string_view(stream_).substr(offsets_[part]), globals_).deliver(sink);
  }

 private:
  void read_globals(BiffRecords& records) {
    std::vector<Word> styles;
    for (RecordType type{}; (type = records.next()) != RecordType::end_of_file;) {
      if (type == RecordType::file_pass) fail_as_encrypted();
      if (type == RecordType::code_page) globals_.encoding.code_page = records.take<Word>();
      if (type == RecordType::date_1904 && records.take<Word>() != 0) globals_.formats.count_from_1904();
      if (type == RecordType::recalculation_id) globals_.was_calculated_by_excel = true;
      if (type == RecordType::format) read_format(records);
      if (type == RecordType::bound_sheet) read_sheet_entry(records);
      if (type == RecordType::shared_strings) read_strings(records);
      if (type == RecordType::extended_format) {
        records.skip(sizeof(Word));
        styles.push_back(records.take<Word>());
      }
    }
    for (const Word format : styles) globals_.formats.add_style(format);
  }

  void read_format(BiffRecords& records) {
    const Word format = records.take<Word>();
    const Word length = globals_.encoding.is_unicode ? records.take<Word>() : records.take<Byte>();
    globals_.formats.define(format, records.take_text(length, globals_.encoding));
  }

  void read_sheet_entry(BiffRecords& records) {
    const auto offset = records.take<std::uint32_t>();
    const bool hidden = (records.take<Byte>() & 3) != 0;
    const bool is_chart_or_macro = records.take<Byte>() != 0;
    if (is_chart_or_macro) return;
    sheets_.push_back({.name = records.take_text(records.take<Byte>(), globals_.encoding), .hidden = hidden});
    offsets_.push_back(offset);
  }

  /// Some writers state more strings than they store.
  void read_strings(BiffRecords& records) {
    records.skip(sizeof(std::uint32_t));
    for (auto count = records.take<std::uint32_t>(); count > 0 && records.has_more(); --count)
      globals_.strings.push_back(records.take_text(records.take<Word>(), {.is_unicode = true}));
  }

  std::string stream_;
  Globals globals_;
  std::vector<ContainerPart> sheets_;
  std::vector<std::size_t> offsets_;
};

}  // namespace
}  // namespace flockfit::data

flockfit::data::Container* flockfit_open_container(const char* path) {
  return new flockfit::data::XlsWorkbook(path);
}
