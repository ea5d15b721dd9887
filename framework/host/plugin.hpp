#pragma once

#include <flockfit/abi.h>

#include <filesystem>
#include <flockfit/sizes.hpp>
#include <memory>
#include <string>
#include <vector>

#include "host/option.hpp"

namespace flockfit::host {

/// A loaded library, with its descriptor checked.
struct Plugin {
  /// Throws InputError, naming the file, if it is not a plugin for this host.
  explicit Plugin(const std::filesystem::path& library);

  std::filesystem::path path;
  /// A copy, in which the fields that the plugin's header did not have yet are zero.
  flockfit_descriptor descriptor;
  PluginKind kind;
  std::string name;
  std::string version;
  std::string summary;
  std::string citation;
  std::vector<Option> options;

  /// `Functions` is the struct of this plugin's kind.
  template <class Functions>
  [[nodiscard]] Functions functions() const {
    return sdk::copy_of(static_cast<const Functions*>(descriptor.functions));
  }

  /// Null unless some instance can have this extension.
  [[nodiscard]] const void* extension(const char* extension_name) const;
};

/// A plugin with a value for each of its options, under the name that the pipeline uses for it.
struct Configured {
  /// Checks the `given` options and adds the defaults of the others.
  Configured(std::string name, std::shared_ptr<const Plugin> loaded, const OptionValues& given = {});

  std::string label;
  std::shared_ptr<const Plugin> plugin;
  OptionValues options;

  /// For messages: "optimizer 'big-pack' (gwo)".
  [[nodiscard]] std::string title() const;
};

/// Whether a text can be a plugin's name, and so cannot be a path.
[[nodiscard]] bool is_plugin_name(std::string_view name);

}  // namespace flockfit::host
