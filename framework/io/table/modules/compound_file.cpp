#include "io/table/modules/compound_file.hpp"

#include <gsf/gsf.h>

#include <memory>
#include <mutex>

#include "base/error.hpp"
#include "io/table/modules/biff_records.hpp"

namespace flockfit::data {
namespace {

using Input = std::unique_ptr<GsfInput, void (*)(void*)>;

/// libgsf prints its own remarks about damage, besides reporting it.
void silence_libgsf() {
  for (const char* domain : {"libgsf", "libgsf:msole"}) {
    g_log_set_handler(
        domain, G_LOG_LEVEL_MASK, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
  }
}

std::string content_of(GsfInput* input, gsf_off_t file_bytes) {
  if (input == nullptr || gsf_input_size(input) > file_bytes) fail_as_damaged_xls();
  std::string bytes(gsf_input_size(input), '\0');
  if (gsf_input_read(input, bytes.size(), reinterpret_cast<guint8*>(bytes.data())) == nullptr) fail_as_damaged_xls();
  return bytes;
}

}  // namespace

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
    return content_of(file.get(), file_bytes);
  }
  const auto index_of = [&](const char* name) {
    int index = gsf_infile_num_children(folder) - 1;
    while (index >= 0 && g_ascii_strcasecmp(gsf_infile_name_by_index(folder, index), name) != 0) --index;
    return index;
  };
  // A file for both Excel 97 and Excel 5 has both streams, and only the first is in Unicode.
  for (const char* name : {"Workbook", "Book"}) {
    if (const int index = index_of(name); index >= 0)
      return content_of(Input(gsf_infile_child_by_index(folder, index), g_object_unref).get(), file_bytes);
  }
  // An .xlsx with a password is wrapped in a compound file.
  if (index_of("EncryptedPackage") >= 0) fail_as_encrypted();
  throw InputError("it is a damaged workbook, or another kind of Office document. Save the table as .xlsx or CSV.");
}

}  // namespace flockfit::data
