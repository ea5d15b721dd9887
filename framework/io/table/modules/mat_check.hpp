// Guards against damaged MATLAB files, which matio and HDF5 would trust.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/table/container.hpp"

namespace flockfit::data {

inline constexpr std::string_view damaged_mat = "it is a damaged MATLAB file. Save it again.";

[[noreturn]] void fail_as_damaged_mat();

/// Throws InputError if the file is of version 4 and its variables do not add up to its size. It comes before matio
/// opens the file, which already allocates what the first header states.
void check_version_4(const char* path, std::size_t file_bytes);

/// The name and class of an object such as a table, which matio does not read. Empty for other variables.
struct StoredVariable {
  std::string object_name;
  std::string object_class;
};

/// Throws InputError unless every variable of a version 5 file is whole, has its checksum and keeps to the limits.
/// matio checks none of this: it fills what is cut off with zeros, and returns damaged numbers as they come.
[[nodiscard]] std::vector<StoredVariable> check_variables(const char* path, std::size_t file_bytes);

/// Opens a container of variables in a child process, which sends its cells back. The child gets processor time and
/// memory in proportion to `file_bytes`. If it crashes or uses them up, the call throws InputError with `refusal`.
[[nodiscard]] std::unique_ptr<Container> open_isolated(const std::function<std::unique_ptr<Container>()>& open,
                                                       std::size_t file_bytes, std::string_view refusal);

}  // namespace flockfit::data
