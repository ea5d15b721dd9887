#pragma once

#include <flockfit/abi.h>

#include <exception>
#include <flockfit/box.hpp>
#include <flockfit/sizes.hpp>
#include <optional>
#include <string>
#include <utility>

#include "base/random.hpp"
#include "host/plugin.hpp"

namespace flockfit::host {

/// Collects a plugin's text in `text`.
[[nodiscard]] flockfit_writer writer_view(std::string& text);

[[nodiscard]] flockfit_random random_view(Random& random);

/// Throws InputError or Failure, by `status`, with a message that names the plugin.
[[noreturn]] void raise(const Configured& plugin, flockfit_status status, const std::string& reason);

/// Throws unless the struct is complete, and has finite bounds in the right order.
[[nodiscard]] sdk::Box checked_box(const Configured& plugin, const flockfit_box* box);

/// Owns an object inside a plugin, and turns the failures of calls to it into exceptions. It copies each struct of
/// functions, so a function that was added to the ABI after the plugin was built is null.
template <class Functions>
class Instance {
 public:
  explicit Instance(Configured plugin)
      : configured_(std::move(plugin)),
        title_(configured_.title() + (configured_.plugin->path.empty() ? "" : " from ") +
               configured_.plugin->path.string()),
        functions_(configured_.plugin->functions<Functions>()),
        settings_(settings_view(configured_.options)) {}
  ~Instance() {
    const PluginCall running(title_);
    if (created_) functions_.destroy(object_);
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  template <class Task>
  void create(const Task& task) {
    call_checked(functions_.create, &task, &object_);
    created_ = true;
  }

  /// Calls function(object, arguments..., error).
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    call_checked(function, object_, arguments...);
  }

  /// Returns function(object, arguments...), for the functions that have no status.
  template <class Function, class... Arguments>
  [[nodiscard]] auto query(Function function, Arguments... arguments) const {
    return enter(function, object_, arguments...);
  }

  template <class Extension>
  [[nodiscard]] std::optional<Extension> extension(const char* name) const {
    const auto lookup = configured_.plugin->descriptor.extension;
    const auto* found = static_cast<const Extension*>(lookup == nullptr ? nullptr : query(lookup, name));
    if (!sdk::is_whole(found)) return std::nullopt;
    return sdk::copy_of(found);
  }

  /// Names the part in crash messages too, since a plugin calls its parts without going through the host.
  void add_part(const Instance& part) { title_ += ", or its part " + part.title_; }

  [[nodiscard]] const Functions& functions() const { return functions_; }
  [[nodiscard]] const Configured& configured() const { return configured_; }
  [[nodiscard]] const flockfit_settings* settings() const { return &settings_; }
  [[nodiscard]] const void* object() const { return object_; }

 private:
  template <class Function, class... Arguments>
  auto enter(Function function, Arguments... arguments) const {
    const PluginCall running(title_);
    try {
      return function(arguments...);
    } catch (const std::exception& escaped) {
      // The ABI forbids a plugin to throw, but the message should still name the plugin.
      raise(configured_, FLOCKFIT_FAILED, escaped.what());
    }
  }

  template <class Function, class... Arguments>
  void call_checked(Function function, Arguments... arguments) const {
    std::string reason;
    const flockfit_writer error = writer_view(reason);
    const flockfit_status status = enter(function, arguments..., &error);
    if (status != FLOCKFIT_OK) raise(configured_, status, reason);
  }

  Configured configured_;
  std::string title_;
  Functions functions_;
  flockfit_settings settings_;
  void* object_ = nullptr;
  bool created_ = false;
};

}  // namespace flockfit::host
