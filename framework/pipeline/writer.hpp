#pragma once

#include <string>

#include "host/catalog.hpp"
#include "pipeline/pipeline.hpp"

namespace flockfit::pipeline {

/// TOML that reads back as this pipeline from any folder, with a table for each plugin that the catalog has in use.
[[nodiscard]] std::string to_toml(Pipeline pipeline, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
