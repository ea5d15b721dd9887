#pragma once

#include <flockfit/abi.h>

#include <filesystem>
#include <flockfit/sizes.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/option.hpp"

namespace flockfit::host {

/// A loaded library, with its descriptor checked.
struct Plugin {
  /// Throws InputError, naming the file, if it is not a plugin for this host.
  explicit Plugin(const std::filesystem::path& library);
  /// One that the calling process defines. All that the descriptor points to must outlive it.
  explicit Plugin(const flockfit_descriptor* defined);

  /// Empty if it has no library.
  std::filesystem::path path;
  /// A copy, in which fields that were added to the ABI after the plugin was built are zero.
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

  /// Null if no instance of the plugin offers this extension, whatever its options.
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

/// Whether the text is a valid name for a plugin. A path never is.
[[nodiscard]] bool is_plugin_name(std::string_view name);

/// Marks the time that this thread spends in a plugin's code, so that a program can name the plugin after a crash.
class PluginCall {
 public:
  /// `title` must outlive this object.
  explicit PluginCall(const std::string& title) : outer_(std::exchange(innermost, &title)) {}
  ~PluginCall() { innermost = outer_; }
  PluginCall(const PluginCall&) = delete;
  PluginCall& operator=(const PluginCall&) = delete;

  /// The title of the plugin that this thread is in, or null. A signal handler may call it.
  [[nodiscard]] static const char* current() { return innermost == nullptr ? nullptr : innermost->c_str(); }

 private:
  static inline thread_local const std::string* innermost = nullptr;

  const std::string* outer_;
};

}  // namespace flockfit::host
