#pragma once

#include <string>

namespace flockfit::data {

/// The records of a binary workbook: a stream of its compound file, or the whole file if it is none.
/// Throws InputError if it is damaged, encrypted or some other kind of document.
[[nodiscard]] std::string workbook_stream(const char* path);

}  // namespace flockfit::data
