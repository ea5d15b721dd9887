#include "io/table/sheets.hpp"
#include "workbook.hpp"

// Each variable by itself, and then those that would be chosen.
void try_input(std::string_view bytes) {
  using namespace flockfit::data;
  const auto file = open_container(FileFormat::mat, file_in_memory(bytes));
  flockfit::Notes notes;
  for (const ContainerPart& part : file->parts()) {
    ReadOptions options{.missing = {"-999.9"}, .variables = {part.name}};
    if (part.rows > 0) require_finite_values(read_variables(*file, options, false, notes));
  }
  ReadOptions options;
  require_finite_values(read_variables(*file, options, false, notes));
}
