#pragma once

#include "data/dataset.hpp"
#include "host/catalog.hpp"

namespace flockfit::tune {

/// Defines a label, unless the user has. Returns its name.
std::string offer(host::Catalog& catalog, const Label& label);

/// The members that suit these rows at the spec's effort, whose kernels it defines in `catalog`. With `recall_copies`,
/// each kernel has a part that is 1 between equal rows alone.
[[nodiscard]] std::vector<Member> default_members(const FitSpec& spec, host::Catalog& catalog,
                                                  const data::Dataset& dataset, bool recall_copies);

}  // namespace flockfit::tune
