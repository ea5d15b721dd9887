#pragma once

#include <zip.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace flockfit::data {

/// An opening tag. Names are without their namespace prefixes.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  /// The value of an attribute, or empty.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
};

struct XmlVisitor {
  std::function<void(const XmlTag& tag)> open;
  /// Gets the text since the last tag, and returns whether to go on.
  std::function<bool(std::string_view name, std::string_view text)> close = [](auto, auto) { return true; };
};

/// A zip of XML files, which are parsed as they unpack. Throws InputError if it is damaged or beyond the limits.
class XmlArchive {
 public:
  explicit XmlArchive(const char* path);

  [[nodiscard]] bool has(const std::string& entry) const;
  void parse(const std::string& entry, const XmlVisitor& visitor) const;

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
  std::map<std::string, zip_stat_t> entries_;
};

}  // namespace flockfit::data
