// What each version of model.json may contain.
//
// Format 2 grows by new kinds and optional keys, which are added to `known_format`, and never by changing a meaning.
// Earlier releases refuse those additions by name. Each sort of addition has its place:
//
//   warps, projections, derivatives, SNV   more kinds in a term's `inputs`, which apply in order
//   a transform of the target              a term's `output`, which applies before its weight
//   bounds of predictions                  a key of `task`
//   classes, with labels and temperature   a kind of `task`, and a column of `alpha` for each class
//   conformal sets, widths for each row    kinds of `intervals`, which may hold terms of their own
//   training rows shared between terms     `training.rows`, unscaled, and a kind of `centres` that refers to them
#pragma once

#include "base/json.hpp"

namespace flockfit::model {

/// Every key and kind of format 2 that this release implements, apart from those inside the schema.
[[nodiscard]] const Json& known_format();

/// Throws InputError if `saved` has a key that `known` lacks, or another "kind" or "type". Elements of lists are
/// compared in turn, and the last known one stands for all later ones. Where `known` is null, anything is allowed.
void require_known(const Json& saved, const Json& known);

/// Rearranges a document of format 1 as format 2. Throws nlohmann's exception if a key is absent.
[[nodiscard]] Json upgraded_from_format_1(Json old);

}  // namespace flockfit::model
