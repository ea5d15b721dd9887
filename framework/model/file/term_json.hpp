#pragma once

#include "base/json.hpp"
#include "host/catalog.hpp"
#include "model/term.hpp"

namespace flockfit::model {

/// Gamma and the kernel's parameters by name. One that has a value for each column is a list.
[[nodiscard]] Json parameters_json(const Term& term);

/// If the model `has_rows` of its own, an exact term refers to those in place of its centres.
[[nodiscard]] Json term_json(const Term& term, bool has_rows);

/// Defines a saved term's kernel and its parts in `catalog`, and makes it. Throws InputError for an absent plugin.
[[nodiscard]] std::shared_ptr<const host::Kernel> read_kernel(const Json& saved, std::size_t columns,
                                                              host::Catalog& catalog);

/// Throws InputError or nlohmann's exception if the document contradicts itself or the kernel.
[[nodiscard]] Term read_term(const Json& saved, std::shared_ptr<const host::Kernel> kernel, const Matrix& rows);

}  // namespace flockfit::model
