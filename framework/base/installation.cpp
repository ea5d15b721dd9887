#include "base/installation.hpp"

#include <dlfcn.h>
#include <link.h>

#include <boost/dll/shared_library.hpp>

#include "base/error.hpp"

namespace flockfit {

std::string_view version() {
  return FLOCKFIT_VERSION;
}

std::filesystem::path own_binary() {
  Dl_info info;
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
  // The loader has no name for the main program.
  return std::filesystem::canonical(*map->l_name == '\0' ? "/proc/self/exe" : map->l_name);
}

std::filesystem::path library_folder() {
  return own_binary().parent_path().parent_path() / FLOCKFIT_LIBRARY_DIR;
}

std::filesystem::path share_folder() {
  return own_binary().parent_path().parent_path() / FLOCKFIT_SHARE_DIR;
}

void* load_symbol(const std::filesystem::path& library, const char* symbol) {
  namespace mode = boost::dll::load_mode;
  const auto stay_loaded = static_cast<mode::type>(RTLD_NODELETE);
  try {
    const boost::dll::shared_library opened(std::filesystem::absolute(library),
                                            mode::rtld_now | mode::rtld_local | stay_loaded);
    return opened.has(symbol) ? &opened.get<char>(symbol) : nullptr;
  } catch (const std::runtime_error& error) {
    throw Failure("cannot load {}: {}", library.string(), error.what());
  }
}

}  // namespace flockfit
