#pragma once

#include <flockfit/abi.h>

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

/// Throws unless the box has finite bounds in the right order.
void check_box(const Configured& plugin, const flockfit_box* box);

/// Owns an object inside a plugin, and turns the failures of calls to it into exceptions.
template <class Functions>
class Instance {
 public:
  explicit Instance(Configured plugin)
      : configured_(std::move(plugin)), settings_(settings_view(configured_.options)) {}
  ~Instance() {
    if (created_) functions().destroy(object_);
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  template <class Task>
  void create(const Task& task) {
    call_free(functions().create, &task, &object_);
    created_ = true;
  }

  /// Calls function(object, arguments..., error).
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    call_free(function, object_, arguments...);
  }

  template <class Extension>
  [[nodiscard]] const Extension* extension(const char* name) const {
    const auto* found = static_cast<const Extension*>(configured_.plugin->extension(name, object_));
    return found != nullptr && found->size >= sizeof(Extension) ? found : nullptr;
  }

  [[nodiscard]] const Functions& functions() const {
    return *static_cast<const Functions*>(configured_.plugin->descriptor->functions);
  }
  [[nodiscard]] const Configured& configured() const { return configured_; }
  [[nodiscard]] const flockfit_settings* settings() const { return &settings_; }
  [[nodiscard]] const void* object() const { return object_; }

 private:
  template <class Function, class... Arguments>
  void call_free(Function function, Arguments... arguments) const {
    std::string reason;
    const flockfit_writer error = writer_view(reason);
    flockfit_status status = FLOCKFIT_FAILED;
    try {
      status = function(arguments..., &error);
    } catch (const std::exception& escaped) {
      reason = escaped.what();  // The ABI forbids it, but the message should still name the culprit.
    }
    if (status != FLOCKFIT_OK) raise(configured_, status, reason);
  }

  Configured configured_;
  flockfit_settings settings_;
  void* object_ = nullptr;
  bool created_ = false;
};

}  // namespace flockfit::host
