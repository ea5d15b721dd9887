#include "base/shared_library.hpp"

#include <boost/dll/shared_library.hpp>

#include "base/error.hpp"

namespace flockfit {

void* load_symbol(const std::filesystem::path& library, const char* symbol) {
  namespace mode = boost::dll::load_mode;
  const auto stay_loaded = static_cast<mode::type>(RTLD_NODELETE);
  try {
    const boost::dll::shared_library opened(std::filesystem::absolute(library).string(),
                                            mode::rtld_now | mode::rtld_local | stay_loaded);
    return opened.has(symbol) ? &opened.get<char>(symbol) : nullptr;
  } catch (const std::runtime_error& error) {
    throw Failure("cannot load {}: {}", library.string(), error.what());
  }
}

}  // namespace flockfit
