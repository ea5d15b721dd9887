#pragma once

#include <string>

#include "host/catalog.hpp"
#include "io/pipeline/pipeline.hpp"

namespace flockfit::pipeline {

/// TOML that reads back as this pipeline from any folder, with a table for each of its labels.
[[nodiscard]] std::string to_toml(Pipeline pipeline, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
