#include "model/file/document.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace flockfit::model {
namespace {

/// The text with each long string replaced by a NUL and its position in `arrays`. nlohmann's parser reads strings a
/// character at a time, which would triple the time to load a large model.
struct Skeleton {
  std::string text;
  std::vector<std::string_view> arrays;
};

/// The string that opens at `text[0]`, with its quotes; all of the text if it never closes.
std::string_view string_token(std::string_view text) {
  for (std::size_t end = text.find('"', 1); end != std::string_view::npos; end = text.find('"', end + 1)) {
    const std::size_t backslashes = end - 1 - text.find_last_not_of('\\', end - 1);
    if (backslashes % 2 == 0) return text.substr(0, end + 1);
  }
  return text;
}

bool looks_packed(std::string_view token) {
  constexpr std::size_t shortest = 4096;
  if (token.size() < shortest || !token.ends_with('"') || token.find('\\') != std::string_view::npos) return false;
  // Only ASCII may bypass the parser, which validates UTF-8. This tests eight bytes at a time.
  std::uint64_t bits = 0;
  for (std::size_t first = 0; first < token.size(); first += sizeof bits) {
    std::uint64_t word = 0;
    std::memcpy(&word, token.data() + std::min(first, token.size() - sizeof word), sizeof word);
    bits |= word;
  }
  return (bits & 0x8080808080808080) == 0;
}

Skeleton skeleton_of(std::string_view text) {
  constexpr int deepest = 16;
  Skeleton skeleton;
  int depth = 0;
  while (!text.empty()) {
    const char first = text.front();
    depth += first == '[' || first == '{' ? 1 : first == ']' || first == '}' ? -1 : 0;
    if (depth > deepest) throw InputError("it is nested more than {} levels deep", deepest);
    const std::string_view token = first == '"' ? string_token(text) : text.substr(0, 1);
    if (looks_packed(token)) {
      skeleton.text += fmt::format(R"("\u0000{}")", skeleton.arrays.size());
      skeleton.arrays.push_back(token.substr(1, token.size() - 2));
    } else {
      skeleton.text += token;
    }
    text.remove_prefix(token.size());
  }
  return skeleton;
}

void put_back(Json& value, std::vector<std::string_view>& arrays) {
  if (value.is_structured()) {
    for (Json& member : value) put_back(member, arrays);
  } else if (auto* text = value.get_ptr<std::string*>(); text != nullptr && text->starts_with('\0')) {
    const std::size_t number = std::strtoull(text->c_str() + 1, nullptr, 10);
    if (number < arrays.size()) *text = std::exchange(arrays[number], {});
  }
}

}  // namespace

Json parse_document(std::string_view text) {
  Skeleton skeleton = skeleton_of(text);
  Json document = Json::parse(skeleton.text);
  put_back(document, skeleton.arrays);
  return document;
}

Json object_with_room(Json object) {
  object.get_ref<Json::object_t&>().reserve(16);
  return object;
}

}  // namespace flockfit::model
