#pragma once

#include "fuzz.hpp"
#include "host/catalog.hpp"

/// Loaded once, since copies of a catalog share their plugins.
inline const flockfit::host::Catalog& installed_plugins() {
  static const flockfit::host::Catalog installed = [] {
    flockfit::host::Catalog catalog;
    for (const std::string& name : catalog.names()) require(catalog.load(name) != nullptr);
    return catalog;
  }();
  return installed;
}
