#include "data/read/formats.hpp"

#include <array>
#include <string>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "data/read/words.hpp"

namespace flockfit::data {

FileFormat format_of(std::string_view first_bytes, const std::filesystem::path& path) {
  constexpr std::size_t enough = 32;
  const std::string_view start = first_bytes.substr(0, enough);
  if (start.starts_with("PK\x03\x04")) return FileFormat::xlsx;
  if (start.starts_with("\xD0\xCF\x11\xE0")) return FileFormat::xls;
  if (start.starts_with("MATLAB") && start.find("MAT-file") != std::string_view::npos) return FileFormat::mat;
  // MATLAB's version 4 has no signature.
  if (start.find('\0') != std::string_view::npos && lowercase(path.extension().string()) == ".mat")
    return FileFormat::mat;

  if (start.starts_with("\x1F\x8B")) throw InputError("it is packed with gzip. Unpack it first.");
  const std::string words = lowercase(trimmed(start));
  for (const std::string_view markup : {"<?xml", "<html", "<!doctype", "<table"}) {
    if (words.starts_with(markup))
      throw InputError("it is a web page or XML, whatever its name says. Save it as .xlsx or CSV.");
  }
  if (words.starts_with("{\"") || words.starts_with("[{") || start.starts_with("{\n"))
    throw InputError("it is JSON. Save the table as CSV.");
  return FileFormat::text;
}

std::unique_ptr<Container> open_container(FileFormat format, const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 4> modules{"", "xlsx.so", "xls.so", "mat.so"};
  const auto library = library_folder() / "readers" / modules.at(static_cast<std::size_t>(format));
  void* const open = load_symbol(library, "flockfit_open_container");
  if (open == nullptr) throw Failure("{} is damaged. Install flockfit again.", library.string());
  return std::unique_ptr<Container>(reinterpret_cast<decltype(&flockfit_open_container)>(open)(path.c_str()));
}

}  // namespace flockfit::data
