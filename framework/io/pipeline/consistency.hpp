#pragma once

#include "host/catalog.hpp"
#include "io/pipeline/document.hpp"
#include "io/pipeline/pipeline.hpp"

namespace flockfit::pipeline {

/// Throws InputError for a name that stands for nothing, and for keys that contradict each other. Needs no data.
void require_consistent(const Pipeline& pipeline, const Document& document, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
