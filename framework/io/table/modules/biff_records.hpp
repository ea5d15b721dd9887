// The records of Excel's binary format, in its versions BIFF5 (Excel 5 and 95) and BIFF8 (Excel 97 and later).
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace flockfit::data {

[[noreturn]] void fail_as_damaged_xls();
[[noreturn]] void fail_as_encrypted();

/// The names in [MS-XLS], section 2.3.
enum class RecordType : std::uint16_t {
  formula = 0x06,
  end_of_file = 0x0A,
  date_1904 = 0x22,
  file_pass = 0x2F,
  continuation = 0x3C,
  code_page = 0x42,
  column_info = 0x7D,
  bound_sheet = 0x85,
  multiple_rk = 0xBD,
  rich_string = 0xD6,
  extended_format = 0xE0,
  merge_cells = 0xE5,
  shared_strings = 0xFC,
  shared_label = 0xFD,
  recalculation_id = 0x1C1,
  number = 0x203,
  label = 0x204,
  boolean_or_error = 0x205,
  string = 0x207,
  row = 0x208,
  rk = 0x27E,
  format = 0x41E,
  beginning_of_file = 0x809
};

/// BIFF8 stores text in Unicode, and BIFF5 in the workbook's code page.
struct BiffEncoding {
  bool is_unicode = false;
  int code_page = 1252;
};

/// Reads the fields of one record after another. A field may run on into the CONTINUE records that follow.
/// Throws InputError if the bytes run out.
class BiffRecords {
 public:
  explicit BiffRecords(std::string_view stream) : rest_(stream) {}

  RecordType next();

  /// What is left of this record, without its continuations.
  [[nodiscard]] std::size_t remaining() const { return body_.size(); }

  /// Moves on to a continuation if it has to, and returns whether there are more fields.
  bool has_more();

  void skip(std::size_t size);

  template <class Field>
  Field take() {
    static_assert(std::endian::native == std::endian::little);
    Field field{};
    if (body_.size() < sizeof field) {
      take_continued({reinterpret_cast<char*>(&field), sizeof field});
    } else {
      std::memcpy(&field, body_.data(), sizeof field);
      body_.remove_prefix(sizeof field);
    }
    return field;
  }

  /// A string of `length` characters, in UTF-8 and without its formatting.
  std::string take_text(std::size_t length, const BiffEncoding& encoding);

 private:
  void take_continued(std::span<char> bytes);
  std::string take_unicode(std::size_t length);

  std::string_view body_;
  std::string_view rest_;
};

/// The records of a binary workbook: a stream of its compound file, or the whole file if it is none.
/// Throws InputError if it is damaged, encrypted or some other kind of document.
[[nodiscard]] std::string workbook_stream(const char* path);

}  // namespace flockfit::data
