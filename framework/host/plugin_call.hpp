#pragma once

#include <string>
#include <utility>

namespace flockfit::host {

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
