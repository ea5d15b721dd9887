#include "workbook.hpp"

// A compound file, or the records alone.
void try_input(std::string_view bytes) {
  try_workbook(flockfit::data::FileFormat::xls, file_in_memory(bytes));
}
