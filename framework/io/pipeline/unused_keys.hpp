// Notes on keys that have no effect. They are not errors, since one pipeline may serve several commands.
#pragma once

#include <string_view>

#include "base/text.hpp"
#include "host/catalog.hpp"
#include "io/pipeline/pipeline.hpp"

namespace flockfit::pipeline {

/// The keys that this command ignores, or that another key overrides. A key at its default gets no note, since a saved
/// pipeline spells out every default.
[[nodiscard]] Notes unused_keys(const Pipeline& pipeline, std::string_view command);

/// The [KIND.LABEL] tables that nothing names, and the keys that the chosen objective and kind of model ignore.
/// `pipeline` has its defaults filled in.
[[nodiscard]] Notes unused_by_search(const Pipeline& pipeline, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
