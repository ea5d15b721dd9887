#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit::data {

inline constexpr std::string_view damaged_mat = "it is a damaged MATLAB file. Save it again.";

[[noreturn]] void fail_as_damaged_mat();

/// Throws InputError if the file is of version 4 and its variables do not add up to its size. It comes before matio
/// opens the file, which already allocates what the first header states.
void check_version_4(const char* path, std::size_t file_bytes);

/// Both are empty unless the variable is an object such as a table, whose name matio does not read.
struct StoredVariable {
  std::string object_name;
  std::string object_class;
};

/// Throws InputError unless every variable of a version 5 file is whole, has its checksum and keeps to the limits.
/// matio checks none of this: it fills what is cut off with zeros, and returns damaged numbers as they come.
[[nodiscard]] std::vector<StoredVariable> check_variables(const char* path, std::size_t file_bytes);

}  // namespace flockfit::data
