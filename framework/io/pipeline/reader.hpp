#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/catalog.hpp"
#include "io/pipeline/pipeline.hpp"

namespace flockfit::pipeline {

/// Reads and checks a pipeline. Each of `settings` is KEY=VALUE and replaces what
/// the file says. Throws InputError, naming the file, the line and the key.
[[nodiscard]] Pipeline read_pipeline(const std::filesystem::path& file, const std::vector<std::string>& settings,
                                     const host::Catalog& installed);

/// The same for text that was read from `file`.
[[nodiscard]] Pipeline parse_pipeline(std::string_view text, const std::filesystem::path& file,
                                      const std::vector<std::string>& settings, const host::Catalog& installed);

/// The default pipeline for this table, changed by `settings`.
[[nodiscard]] Pipeline pipeline_for_table(const std::filesystem::path& table, std::vector<std::string> settings,
                                          const host::Catalog& installed);

/// `options` with these settings of [data] laid over them. Throws InputError for any other key.
[[nodiscard]] data::ReadOptions with_settings(data::ReadOptions options, const std::vector<std::string>& settings);

/// KEY=VALUE for a value that is text, whatever it looks like.
[[nodiscard]] std::string text_setting(std::string_view key, std::string_view text);

/// The same for a list of texts.
[[nodiscard]] std::string texts_setting(std::string_view key, std::vector<std::string> texts);

}  // namespace flockfit::pipeline
