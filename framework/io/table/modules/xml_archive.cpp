#include "io/table/modules/xml_archive.hpp"

#include <expat.h>

#include <cctype>
#include <filesystem>
#include <new>
#include <vector>

#include "base/error.hpp"
#include "io/table/deferred_error.hpp"
#include "io/table/limits.hpp"

namespace flockfit::data {
namespace {

[[noreturn]] void fail_as_damaged(std::string_view reason) {
  throw InputError("it is a damaged workbook ({}). Save it again as .xlsx or CSV.", reason);
}

std::string_view without_prefix(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

/// Names are compared without letter case, and some writers on Windows put backslashes in them.
std::string entry_key(std::string name) {
  for (char& letter : name)
    letter = letter == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.starts_with('/') ? name.substr(1) : name;
}

class XmlStream {
 public:
  explicit XmlStream(const XmlVisitor& visitor)
      : parser_(XML_ParserCreate(nullptr), XML_ParserFree), visitor_(visitor) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          step(self, [&](XmlStream& stream) { stream.open({without_prefix(name), attributes}); });
        },
        [](void* self, const char* name) {
          step(self, [&](XmlStream& stream) { stream.close(without_prefix(name)); });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      step(self, [&](XmlStream& stream) { stream.text_.append(text, size); });
    });
    // No workbook has a document type, and its entities could expand without bound.
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      step(self, [](XmlStream&) { fail_as_damaged("it declares a document type"); });
    });
  }

  /// Empty bytes end the document. Returns whether the visitor wants more.
  bool feed(std::string_view bytes) {
    const auto status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.empty() ? 1 : 0);
    error_.rethrow();
    if (wanted_ && status != XML_STATUS_OK) fail_as_damaged(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    bytes_since_tag_ += bytes.size();
    if (bytes_since_tag_ > limits::row_bytes) fail_as_damaged("a cell is longer than any spreadsheet allows");
    return wanted_ && !bytes.empty();
  }

 private:
  template <class Work>
  static void step(void* self, const Work& work) {
    auto& stream = *static_cast<XmlStream*>(self);
    if (stream.wanted_) stream.error_.guard([&] { work(stream); });
  }

  void open(const XmlTag& tag) {
    constexpr std::size_t deepest = 100;
    if (++depth_ > deepest) fail_as_damaged("its elements nest too deeply");
    bytes_since_tag_ = 0;
    text_.clear();
    visitor_.open(tag);
  }

  void close(std::string_view name) {
    --depth_;
    wanted_ = visitor_.close(name, text_);
    text_.clear();
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  const XmlVisitor& visitor_;
  DeferredError error_;
  std::string text_;
  std::size_t depth_ = 0;
  std::size_t bytes_since_tag_ = 0;
  bool wanted_ = true;
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

XmlArchive::XmlArchive(const char* path) : zip_(zip_open(path, ZIP_RDONLY, nullptr), zip_discard) {
  if (!zip_) fail_as_damaged("its zip directory cannot be read");
  // The stated sizes are checked before unpacking, and `parse` refuses an entry that exceeds its own.
  std::size_t unpacked = 0;
  const std::size_t packed = std::filesystem::file_size(path);
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
    zip_stat_t entry{};
    if (zip_stat_index(zip_.get(), index, 0, &entry) != 0) fail_as_damaged(zip_strerror(zip_.get()));
    limits::check_unpacking(packed, entry.size);
    limits::check_unpacking(packed, unpacked += entry.size);
    entries_.try_emplace(entry_key(entry.name), entry);
  }
}

bool XmlArchive::has(const std::string& entry) const {
  return entries_.contains(entry_key(entry));
}

void XmlArchive::parse(const std::string& entry, const XmlVisitor& visitor) const {
  if (!has(entry)) fail_as_damaged("a part is missing");
  const zip_stat_t& stated = entries_.at(entry_key(entry));
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(zip_.get(), stated.index, 0),
                                                               zip_fclose);
  if (!file) fail_as_damaged(zip_strerror(zip_.get()));
  XmlStream stream(visitor);
  std::vector<char> buffer(1 << 16);
  for (std::size_t total = 0;;) {
    const zip_int64_t size = zip_fread(file.get(), buffer.data(), buffer.size());
    if (size < 0) fail_as_damaged(zip_file_strerror(file.get()));
    total += size;
    if (total > stated.size) fail_as_damaged("it unpacks to more than it states");
    if (!stream.feed({buffer.data(), static_cast<std::size_t>(size)})) return;
  }
}

}  // namespace flockfit::data
