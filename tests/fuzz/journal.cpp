#include <array>

#include "cli/study/journal_format.hpp"
#include "fuzz.hpp"

// Chance never finds a checksum, so the bytes are also tried as the content of either kind of record.
void try_input(std::string_view bytes) {
  using namespace flockfit::cli;
  const std::string head = journal_head({{"data", 1}});
  const std::string record = journal_record(bytes);
  const std::array<std::string, 4> files{std::string(bytes), head + std::string(bytes), head + record,
                                         head.substr(0, head.find('\n') + 1) + record};
  const std::string& file = files[bytes.empty() ? 0 : static_cast<unsigned char>(bytes.back()) % files.size()];
  require(parse_journal(file).whole_bytes <= file.size());
}
