// Plugins in words, from their descriptors.
#pragma once

#include <string>

#include "base/text.hpp"
#include "host/catalog.hpp"

namespace flockfit::devtools {

using Plugins = std::vector<std::shared_ptr<const host::Plugin>>;

/// Loads every plugin, sorted by kind and then by name. A library that cannot be loaded adds to `warnings`.
[[nodiscard]] Plugins all_plugins(const host::Catalog& catalog, Notes& warnings);

/// A table with a line for each plugin.
[[nodiscard]] std::string plugin_listing(const Plugins& plugins);

/// All that a plugin declares, with its options as a pipeline would set them.
[[nodiscard]] std::string plugin_details(const host::Plugin& plugin);

/// The manual's page of plugins, in Markdown.
[[nodiscard]] std::string plugin_reference(const Plugins& plugins);

}  // namespace flockfit::devtools
