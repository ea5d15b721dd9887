#pragma once

#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/toml_document.hpp"

namespace flockfit::pipeline {

/// Throws InputError, with the key's place in `document`, for an unknown plugin or contradictory keys.
void require_consistent(const Pipeline& pipeline, const TomlDocument& document, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
