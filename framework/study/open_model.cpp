#include "study/open_model.hpp"

#include <algorithm>
#include <type_traits>

#include "base/error.hpp"
#include "pipeline/reader.hpp"

namespace flockfit::study {
namespace {

void require_read_key(const std::string& key) {
  std::vector<std::string> keys;
  data::ReadOptions options;
  list_keys(options, [&](const std::string& name, const auto&) { keys.push_back("data." + name); });
  if (std::ranges::find(keys, key) != keys.end()) return;
  throw InputError("--set {}: with a saved model, only the keys that say how to read a file apply. {}", key,
                   suggest(key, keys));
}

void copy_read_key(const std::string& key, data::ReadOptions& from, data::ReadOptions& to) {
  list_keys(from, [&](const std::string& name, auto& value) {
    list_keys(to, [&](const std::string& other, auto& old) {
      if constexpr (std::is_same_v<decltype(value), decltype(old)>) {
        if (name == other && key == "data." + name) old = value;
      }
    });
  });
}

}  // namespace

model::Model open_model(const std::filesystem::path& path, const std::vector<std::string>& settings,
                        host::Catalog& catalog) {
  model::Model model = model::load_model(path, catalog);
  for (const std::string& setting : settings) {
    const std::string key = split(setting, '=').front();
    require_read_key(key);
    data::ReadOptions given = pipeline::pipeline_for_table(path, {setting}, catalog).data.read;
    copy_read_key(key, given, model.schema.read);
  }
  return model;
}

}  // namespace flockfit::study
