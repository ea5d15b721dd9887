#include "pipeline/pipeline.hpp"

#include <algorithm>

#include "host/encoding.hpp"

namespace flockfit::pipeline {

bool selects_features(const SearchOptions& search, const host::Catalog& catalog) {
  return std::ranges::any_of(search.encodings, [&](const std::string& label) {
    return host::decodes_features(catalog.resolve(host::Kind::encoding, label));
  });
}

}  // namespace flockfit::pipeline
