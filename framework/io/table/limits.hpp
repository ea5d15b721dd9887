// Input beyond these sizes is refused. docs/reference/tables.md lists them.
#pragma once

#include <cstddef>

#include "base/error.hpp"

namespace flockfit::data::limits {

inline constexpr std::size_t mebibyte = 1 << 20;

inline constexpr std::size_t file_bytes = 2048 * mebibyte;
inline constexpr std::size_t row_bytes = 16 * mebibyte;
inline constexpr std::size_t columns = 100'000;
inline constexpr std::size_t cells = 200'000'000;

/// What a workbook unpacks to. Real sheets shrink 5 to 50 times when packed, and small ones may shrink any amount.
inline constexpr std::size_t unpacked_bytes = 1000 * mebibyte;
inline constexpr std::size_t packing_ratio = 100;
inline constexpr std::size_t freely_unpacked_bytes = 32 * mebibyte;

inline void check_table(std::size_t row_count, std::size_t column_count) {
  if (column_count > columns) {
    throw InputError("it has more than {} columns, which is the limit. Save the columns that you need.", columns);
  }
  if (row_count > cells || row_count * column_count > cells) {
    throw InputError("it has {} rows of {} columns or more, and the limit is {} cells. Save a part of it.", row_count,
                     column_count, cells);
  }
}

inline void check_file(std::size_t bytes) {
  if (bytes > file_bytes) {
    throw InputError("it is larger than {} MiB, which is the limit. Save a part of it.", file_bytes / mebibyte);
  }
}

inline void check_unpacking(std::size_t packed, std::size_t unpacked) {
  if (unpacked <= freely_unpacked_bytes || (unpacked <= unpacked_bytes && unpacked / packing_ratio <= packed)) return;
  throw InputError(
      "{} bytes of it unpack to {} MiB. The limits are {} MiB and {} times the packed size. Save the table as CSV.",
      packed, unpacked / mebibyte, unpacked_bytes / mebibyte, packing_ratio);
}

}  // namespace flockfit::data::limits
