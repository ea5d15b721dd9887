#include "io/table/container.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// Excel 2 to 4, and some exporters, write a sheet's records with no compound file around them.
bool starts_with_excel_record(std::string_view start) {
  using namespace std::string_view_literals;
  constexpr std::array headers{"\x09\0\x04\0"sv,   "\x09\x02\x06\0"sv, "\x09\x04\x06\0"sv,
                               "\x09\x08\x06\0"sv, "\x09\x08\x08\0"sv, "\x09\x08\x10\0"sv};
  return std::ranges::find(headers, start.substr(0, 4)) != headers.end();
}

}  // namespace

FileFormat format_of(std::string_view first_bytes, const std::filesystem::path& path) {
  constexpr std::size_t enough = 32;
  const std::string_view start = first_bytes.substr(0, enough);
  if (start.starts_with("PK\x03\x04")) return FileFormat::xlsx;
  if (start.starts_with("\xD0\xCF\x11\xE0") || starts_with_excel_record(start)) return FileFormat::xls;
  if (start.starts_with("MATLAB") && start.find("MAT-file") != std::string_view::npos) return FileFormat::mat;
  if (start.starts_with("# Created by Octave") || start.starts_with("Octave-1-")) {
    throw InputError("it is in Octave's own {} format. In Octave, save it with `save -v7`.",
                     start.starts_with('#') ? "text" : "binary");
  }
  if (start.starts_with("\x89HDF"))
    throw InputError("it is an HDF5 file without MATLAB's header. Save it with `save -v7`, or as CSV.");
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
