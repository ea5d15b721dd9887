#include <zip.h>

#include <algorithm>
#include <string>

#include "workbook.hpp"

// The names and contents of an archive's entries, each ended by a null byte. They are packed here, because a changed
// archive would never get past its checksums.
void try_input(std::string_view bytes) {
  const auto next_field = [&] {
    const std::string_view field = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(field.size() + 1, bytes.size()));
    return field;
  };
  zip_source_t* const packed = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(packed);
  zip_t* const archive = zip_open_from_source(packed, ZIP_TRUNCATE, nullptr);
  while (!bytes.empty()) {
    const std::string name(next_field());
    const std::string_view content = next_field();
    zip_source_t* const source = zip_source_buffer(archive, content.data(), content.size(), 0);
    const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
    if (index < 0) zip_source_free(source);
    if (index >= 0) zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
  }
  if (zip_close(archive) != 0) zip_discard(archive);
  std::string file;
  if (zip_stat_t stated{}; zip_source_stat(packed, &stated) == 0 && zip_source_open(packed) == 0) {
    file.resize(stated.size);
    zip_source_read(packed, file.data(), file.size());
    zip_source_close(packed);
  }
  zip_source_free(packed);
  try_workbook(flockfit::data::FileFormat::xlsx, file_in_memory(file));
}
