#pragma once

#include <optional>
#include <string>
#include <vector>

namespace flockfit::data {

/// The keys of [data] that say how to read a file. Empty means "as the file shows".
struct ReadOptions {
  std::optional<bool> header;
  std::vector<std::string> missing;
  std::string encoding;
  std::string sheet;
  std::string range;
};

/// Calls keys(name, field) for each option, which is how pipelines and models read and write them.
template <class Keys>
void list_keys(ReadOptions& options, Keys&& keys) {
  keys("header", options.header);
  keys("missing", options.missing);
  keys("encoding", options.encoding);
  keys("sheet", options.sheet);
  keys("range", options.range);
}

}  // namespace flockfit::data
