// What plugins of every kind share: their description, their errors and their entry point.
#pragma once

#include <flockfit/abi.h>

#include <flockfit/options.hpp>
#include <flockfit/sizes.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

namespace flockfit::sdk {

/// Throw this for the user's mistakes, such as options that contradict each other. The program then exits with status
/// 2, and after any other exception with status 1.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A plugin's description. Its texts are not copied, so they must be string literals or last as long as the plugin.
struct About {
  /// Letters, digits, - and _. The plugin's file must be NAME.so.
  const char* name;
  const char* version = "1.0";
  /// `plugin list` prints its first line, and `plugin show` all of it.
  const char* summary = "";
  const char* citation = nullptr;
  std::vector<flockfit_option> options = {};
};

/// Runs `work` and turns its exception, which must not cross the ABI, into a status and a message.
template <class Work>
flockfit_status guarded(const flockfit_writer* error, Work&& work) noexcept {
  if (!is_whole(error)) return FLOCKFIT_FAILED;
  try {
    work();
    return FLOCKFIT_OK;
  } catch (const BadInput& problem) {
    error->append(error->context, problem.what());
    return FLOCKFIT_BAD_INPUT;
  } catch (const std::exception& problem) {
    error->append(error->context, problem.what());
  } catch (...) {
    error->append(error->context, "it threw something that is not a std::exception");
  }
  return FLOCKFIT_FAILED;
}

/// Owns a descriptor. Each kind's header has a function that makes one.
class Plugin {
 public:
  using FindExtension = const void* (*)(const void* instance, const char* name);

  Plugin(About about, int32_t kind, const void* functions, FindExtension extension) : about_(std::move(about)) {
    for (const flockfit_option& option : about_.options) options_.push_back(&option);
    options_.push_back(nullptr);
    descriptor_ = {sizeof(flockfit_descriptor),
                   FLOCKFIT_ABI_VERSION,
                   kind,
                   about_.name,
                   about_.version,
                   about_.summary,
                   about_.citation,
                   options_.data(),
                   functions,
                   extension};
  }
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  /// Valid as long as this object is.
  [[nodiscard]] const flockfit_descriptor* descriptor() const { return &descriptor_; }

 private:
  About about_;
  std::vector<const flockfit_option*> options_;
  flockfit_descriptor descriptor_{};
};

}  // namespace flockfit::sdk

/// Exports a plugin, once in a library: FLOCKFIT_PLUGIN(optimizer<my_loop>({.name = "mine"}))
/// It declines a host whose ABI version is earlier than this SDK's.
#define FLOCKFIT_PLUGIN(...)                                                         \
  extern "C" const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version) { \
    if (host_abi_version < FLOCKFIT_ABI_VERSION) return nullptr;                     \
    static const ::flockfit::sdk::Plugin exported = __VA_ARGS__;                     \
    return exported.descriptor();                                                    \
  }
