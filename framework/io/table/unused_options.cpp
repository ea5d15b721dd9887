#include "io/table/unused_options.hpp"

#include <fmt/format.h>

#include <string_view>

namespace flockfit::data {

Notes unused_options(FileFormat format, const ReadOptions& options, bool is_new_data) {
  Notes notes;
  const auto note_if = [&](bool is_set, std::string_view key, std::string_view kind) {
    if (is_set) notes.push_back(fmt::format("data.{} has no effect on it, since it is not {}.", key, kind));
  };
  if (format == FileFormat::text || format == FileFormat::mat) {
    note_if(!options.sheet.empty(), is_new_data ? "sheet or test_sheet" : "sheet", "a workbook");
  }
  if (is_new_data) return notes;
  if (format != FileFormat::mat) note_if(!options.variables.empty(), "variables", "a MATLAB file");
  if (format != FileFormat::text) {
    note_if(!options.encoding.empty(), "encoding", "a text file");
    note_if(!options.delimiter.empty(), "delimiter", "a text file");
  }
  return notes;
}

}  // namespace flockfit::data
