// Input beyond these sizes is refused. docs/tables.md lists them.
#pragma once

#include <cstddef>

namespace flockfit::data::limits {

inline constexpr std::size_t mebibyte = 1 << 20;

inline constexpr std::size_t file_bytes = 2048 * mebibyte;
inline constexpr std::size_t row_bytes = 16 * mebibyte;
inline constexpr std::size_t columns = 100'000;
inline constexpr std::size_t cells = 200'000'000;

/// What a workbook unpacks to. Real sheets shrink 5 to 50 times when packed, and small ones may shrink any amount.
inline constexpr std::size_t unpacked_bytes = 1000 * mebibyte;
inline constexpr std::size_t packing_ratio = 200;
inline constexpr std::size_t freely_unpacked_bytes = 32 * mebibyte;

}  // namespace flockfit::data::limits
