#pragma once

#include <cstddef>

namespace flockfit::data {

[[noreturn]] void fail_as_damaged_mat();

/// Throws InputError unless every variable of a version 5 file is whole, has its checksum and keeps to the limits.
/// matio checks none of this: it fills what is cut off with zeros, and returns damaged numbers as they come.
void require_intact_variables(const char* path, std::size_t file_bytes);

}  // namespace flockfit::data
