#include "io/table/modules/biff_records.hpp"

#include <glib.h>
#include <gsf/gsf.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/error.hpp"
#include "io/table/modules/utf16.hpp"

namespace flockfit::data {
namespace {

std::string encoding_name(int code_page) {
  switch (code_page) {
    case 367:    // ASCII, which Excel reads as Western.
    case 1200:   // Unicode, which byte strings cannot be.
    case 32769:  // Western, by its oldest number.
      return "CP1252";
    case 10000:
    case 32768:
      return "MACINTOSH";
    case 65001:
      return "UTF-8";
    default:
      return fmt::format("CP{}", code_page);
  }
}

std::string decoded(const std::string& bytes, int code_page) {
  gsize size = 0;
  const std::unique_ptr<char, void (*)(void*)> text(
      g_convert(bytes.data(), std::ssize(bytes), "UTF-8", encoding_name(code_page).c_str(), nullptr, &size, nullptr),
      g_free);
  if (!text)
    throw InputError("its text cannot be read in code page {}. Open it in Excel and save it as .xlsx.", code_page);
  return {text.get(), size};
}

using Input = std::unique_ptr<GsfInput, void (*)(void*)>;

/// libgsf prints its own remarks about damage, besides reporting it.
void silence_libgsf() {
  for (const char* domain : {"libgsf", "libgsf:msole"}) {
    g_log_set_handler(
        domain, G_LOG_LEVEL_MASK, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
  }
}

std::string bytes_of(GsfInput* input, gsf_off_t file_bytes) {
  if (input == nullptr || gsf_input_size(input) > file_bytes) fail_as_damaged_xls();
  std::string bytes(gsf_input_size(input), '\0');
  if (gsf_input_read(input, bytes.size(), reinterpret_cast<guint8*>(bytes.data())) == nullptr) fail_as_damaged_xls();
  return bytes;
}

}  // namespace

void fail_as_damaged_xls() {
  throw InputError("it is a damaged workbook. Save it again as .xlsx or CSV.");
}

void fail_as_encrypted() {
  throw InputError("it is encrypted. Remove its password and the workbook's protection, and save it again.");
}

RecordType BiffRecords::next() {
  constexpr std::size_t header_bytes = 4;
  if (rest_.size() < header_bytes) fail_as_damaged_xls();
  body_ = rest_;
  const auto type = take<RecordType>();
  const auto size = take<std::uint16_t>();
  if (size > body_.size()) fail_as_damaged_xls();
  rest_ = body_.substr(size);
  body_ = body_.substr(0, size);
  return type;
}

bool BiffRecords::has_more() {
  while (body_.empty() && BiffRecords(rest_).next() == RecordType::continuation) next();
  return !body_.empty();
}

void BiffRecords::skip(std::size_t size) {
  while (size > 0) {
    if (!has_more()) fail_as_damaged_xls();
    const std::size_t step = std::min(size, body_.size());
    body_.remove_prefix(step);
    size -= step;
  }
}

void BiffRecords::take_continued(std::span<char> bytes) {
  for (char& byte : bytes) {
    if (!has_more()) fail_as_damaged_xls();
    byte = body_.front();
    body_.remove_prefix(1);
  }
}

std::string BiffRecords::take_text(std::size_t length, const BiffEncoding& encoding) {
  if (encoding.is_unicode) return take_unicode(length);
  std::string bytes(length, '\0');
  take_continued(bytes);
  return decoded(bytes, encoding.code_page);
}

std::string BiffRecords::take_unicode(std::size_t length) {
  constexpr unsigned wide = 1;
  constexpr unsigned phonetic = 4;
  constexpr unsigned rich = 8;
  constexpr std::size_t bytes_of_a_run = 4;
  // Some writers end the record of an empty string before its flags.
  if (length == 0 && !has_more()) return {};
  unsigned flags = take<std::uint8_t>();
  std::size_t trailing = (flags & rich) != 0 ? bytes_of_a_run * take<std::uint16_t>() : 0;
  if ((flags & phonetic) != 0) trailing += take<std::uint32_t>();
  std::u16string units(length, u'\0');
  for (char16_t& unit : units) {
    // Each continuation says anew whether its characters take one byte or two.
    while (body_.empty()) flags = take<std::uint8_t>();
    unit = (flags & wide) != 0 ? take<char16_t>() : take<std::uint8_t>();
  }
  skip(trailing);
  return utf8_from(units);
}

std::string workbook_stream(const char* path) {
  static std::once_flag silenced;
  std::call_once(silenced, silence_libgsf);
  const Input file(gsf_input_stdio_new(path, nullptr), g_object_unref);
  if (!file) fail_as_damaged_xls();
  const gsf_off_t file_bytes = gsf_input_size(file.get());
  GsfInfile* const folder = gsf_infile_msole_new(file.get(), nullptr);
  const Input owner(GSF_INPUT(folder), g_object_unref);
  if (folder == nullptr) {
    gsf_input_seek(file.get(), 0, G_SEEK_SET);
    return bytes_of(file.get(), file_bytes);
  }
  const auto index_of = [&](const char* name) {
    int index = gsf_infile_num_children(folder) - 1;
    while (index >= 0 && g_ascii_strcasecmp(gsf_infile_name_by_index(folder, index), name) != 0) --index;
    return index;
  };
  // A file for both Excel 97 and Excel 5 has both streams, and only the first is in Unicode.
  for (const char* name : {"Workbook", "Book"}) {
    if (const int index = index_of(name); index >= 0)
      return bytes_of(Input(gsf_infile_child_by_index(folder, index), g_object_unref).get(), file_bytes);
  }
  // An .xlsx with a password is wrapped in a compound file.
  if (index_of("EncryptedPackage") >= 0) fail_as_encrypted();
  throw InputError("it is a damaged workbook, or another kind of Office document. Save the table as .xlsx or CSV.");
}

}  // namespace flockfit::data
