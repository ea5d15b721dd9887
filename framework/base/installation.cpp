#include "base/installation.hpp"

namespace flockfit {

std::string_view version() {
  return FLOCKFIT_VERSION;
}

std::filesystem::path program_path() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path library_folder() {
  return program_path().parent_path().parent_path() / FLOCKFIT_LIBRARY_DIR;
}

std::filesystem::path share_folder() {
  return program_path().parent_path().parent_path() / FLOCKFIT_SHARE_DIR;
}

}  // namespace flockfit
