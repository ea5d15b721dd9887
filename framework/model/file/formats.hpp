// What each version of model.json may contain.
//
// Format 2 grows by new kinds and optional keys, which are added to `known_format`, and never by changing a meaning.
// Earlier releases refuse those additions by name.
#pragma once

#include "base/json.hpp"

namespace flockfit::model {

/// Every key and kind of format 2 that this release implements, apart from those inside the schema.
[[nodiscard]] const Json& known_format();

/// Throws InputError if `saved` has a key that `known` lacks, or a "kind" or "type" that it does not list. Elements of
/// lists are compared in turn, and the last known one stands for all later ones. Where `known` is null, anything is
/// allowed.
void require_known(const Json& saved, const Json& known);

/// Rearranges a document of format 1 as format 2. Throws nlohmann's exception if a key is absent.
[[nodiscard]] Json upgraded_from_format_1(Json old);

}  // namespace flockfit::model
