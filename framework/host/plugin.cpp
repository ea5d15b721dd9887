#include "host/plugin.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/names.hpp"

namespace flockfit::host {
namespace {

template <class Functions, class... Members>
bool is_complete(const void* table, Members... members) {
  const auto* functions = static_cast<const Functions*>(table);
  return sdk::is_whole(functions) && functions->create != nullptr && functions->destroy != nullptr &&
         ((functions->*members != nullptr) && ...);
}

bool has_all_functions(const flockfit_descriptor& descriptor) {
  const void* table = descriptor.functions;
  switch (descriptor.kind) {
    case FLOCKFIT_OPTIMIZER:
      return is_complete<flockfit_optimizer>(table, &flockfit_optimizer::ask, &flockfit_optimizer::tell);
    case FLOCKFIT_KERNEL:
      return is_complete<flockfit_kernel>(table, &flockfit_kernel::parameter, &flockfit_kernel::fill);
    case FLOCKFIT_ENCODING:
      return is_complete<flockfit_encoding>(table, &flockfit_encoding::box, &flockfit_encoding::decode,
                                            &flockfit_encoding::encode);
    case FLOCKFIT_PROBLEM:
      return is_complete<flockfit_problem>(table, &flockfit_problem::box, &flockfit_problem::objectives,
                                           &flockfit_problem::evaluate);
    default:
      return false;
  }
}

const flockfit_descriptor* load_descriptor(const std::filesystem::path& library) {
  const std::string title = "the plugin " + library.string();
  const PluginCall running(title);
  void* entry = load_symbol(library, "flockfit_plugin");
  if (entry == nullptr) throw InputError("it does not export the function flockfit_plugin");
  const flockfit_descriptor* descriptor = reinterpret_cast<decltype(&flockfit_plugin)>(entry)(FLOCKFIT_ABI_VERSION);
  if (descriptor == nullptr)
    throw InputError("it declines ABI version {}; rebuild it with this SDK", FLOCKFIT_ABI_VERSION);
  return descriptor;
}

flockfit_descriptor checked_descriptor(const flockfit_descriptor* descriptor) {
  if (descriptor == nullptr) throw InputError("its descriptor is null");
  if (descriptor->abi_version < 1 || descriptor->abi_version > FLOCKFIT_ABI_VERSION) {
    throw InputError("it was built for ABI version {}, and this program has version {}; rebuild it with this SDK",
                     descriptor->abi_version, FLOCKFIT_ABI_VERSION);
  }
  if (!sdk::is_whole(descriptor) || descriptor->name == nullptr || !has_all_functions(*descriptor)) {
    throw InputError("its descriptor lacks a size, a name, a known kind or one of that kind's functions");
  }
  if (!is_plugin_name(descriptor->name)) {
    throw InputError("its name '{}' must consist of letters, digits, - and _", descriptor->name);
  }
  return sdk::copy_of(descriptor);
}

}  // namespace

Plugin::Plugin(const std::filesystem::path& library) try : Plugin(load_descriptor(library)) {
  path = library;
  if (library.stem() != name) throw InputError("it calls itself '{0}', so its file must be {0}.so", name);
} catch (const std::exception& problem) {
  throw InputError("{} is not a usable flockfit plugin: {}", library.string(), problem.what());
}

Plugin::Plugin(const flockfit_descriptor* defined)
    : descriptor(checked_descriptor(defined)),
      kind(static_cast<PluginKind>(descriptor.kind)),
      name(descriptor.name),
      version(text_or_empty(descriptor.version)),
      summary(text_or_empty(descriptor.summary)),
      citation(text_or_empty(descriptor.citation)) {
  for (const auto* declared = descriptor.options; declared != nullptr && *declared != nullptr; ++declared) {
    if (!sdk::is_whole(*declared) || (*declared)->name == nullptr) {
      throw InputError("one of its options lacks a size or a name");
    }
    const Option& option = options.emplace_back(sdk::copy_of(*declared));
    static_cast<void>(option.checked(option.default_value, "the default of " + option.name));
  }
}

const void* Plugin::extension(const char* extension_name) const {
  const PluginCall running(name);
  return descriptor.extension == nullptr ? nullptr : descriptor.extension(nullptr, extension_name);
}

Configured::Configured(std::string name, std::shared_ptr<const Plugin> loaded, const OptionValues& given)
    : label(std::move(name)), plugin(std::move(loaded)) {
  const std::string table = fmt::format("{}.{}.", name_of(plugin->kind), label);
  std::vector<std::string> declared;
  for (const Option& option : plugin->options) {
    const auto found = given.find(option.name);
    options[option.name] =
        found == given.end() ? option.default_value : option.checked(found->second, table + option.name);
    declared.push_back(option.name);
  }
  for (const auto& [key, value] : given) {
    if (!options.contains(key))
      throw InputError("{}{} is not an option of {}. {}", table, key, plugin->name, suggest(key, declared));
  }
}

std::string Configured::title() const {
  return fmt::format("{} '{}'{}", name_of(plugin->kind), label, label == plugin->name ? "" : " (" + plugin->name + ")");
}

bool is_plugin_name(std::string_view name) {
  const auto allowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-' || letter == '_'; };
  return !name.empty() && name.size() <= 100 && std::ranges::all_of(name, allowed);
}

}  // namespace flockfit::host
