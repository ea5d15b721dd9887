#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "io/table/csv_writer.hpp"

namespace flockfit::data {

/// Calls write_row(csv, index) for each row. Printing numbers is most of the work, so blocks of rows share the cores.
template <class WriteRow>
[[nodiscard]] std::string csv_rows(std::size_t count, const WriteRow& write_row, std::size_t block_size = 1024) {
  std::vector<CsvWriter> blocks((count + block_size - 1) / block_size);
  parallel_blocks(count, block_size, [&](std::size_t first, std::size_t size) {
    CsvWriter csv;
    for (std::size_t index = first; index < first + size; ++index) write_row(csv, index);
    blocks[first / block_size] = std::move(csv);
  });
  std::string text;
  for (const CsvWriter& block : blocks) text += block.text();
  return text;
}

}  // namespace flockfit::data
