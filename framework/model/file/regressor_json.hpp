#pragma once

#include "base/json.hpp"
#include "host/catalog.hpp"
#include "model/regressor.hpp"

namespace flockfit::model {

/// Gamma and the kernel's parameters by name. One that has a value for each column is a list.
[[nodiscard]] Json parameters_json(const Regressor& regressor);

[[nodiscard]] Json regressor_json(const Regressor& regressor);

/// Defines the saved kernel and its parts in `catalog`, and makes it. Throws InputError for a plugin that is absent.
[[nodiscard]] std::shared_ptr<const host::Kernel> read_kernel(const Json& saved, host::Catalog& catalog);

/// Throws InputError or nlohmann's exception if the document contradicts itself or the kernel.
[[nodiscard]] Regressor read_regressor(const Json& saved, std::shared_ptr<const host::Kernel> kernel);

}  // namespace flockfit::model
