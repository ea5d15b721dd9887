#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "io/table/container.hpp"

namespace flockfit::data {

enum class FileFormat { text, xlsx, xls, mat };

/// Goes by a file's first bytes, since exports often bear the wrong extension. Throws InputError, with what to do, for
/// a well-known format that cannot be read.
[[nodiscard]] FileFormat format_of(std::string_view first_bytes, const std::filesystem::path& path);

/// Loads the module for a format other than text.
[[nodiscard]] std::unique_ptr<Container> open_container(FileFormat format, const std::filesystem::path& path);

}  // namespace flockfit::data
