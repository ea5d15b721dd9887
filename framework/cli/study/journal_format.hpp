// A journal file is a line with the format's version, then records: a length, a checksum and that many bytes. Integers
// and numbers take 8 bytes, little-endian. The first record is the fingerprint, a line "NAME VALUE" for each part. In
// each later one, entries follow each other: a key, a count, and that many numbers.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace flockfit::cli {

/// Hashes of all that a journal's scores depend on. A key is the part's name in messages, with - for a space.
using Fingerprint = std::map<std::string, std::uint64_t>;

/// The name, for a message, of the first part of `stored` that differs in `now`. Empty if there is none. Parts that
/// `stored` lacks do not count, since an earlier release recorded fewer.
[[nodiscard]] std::string first_difference(const Fingerprint& stored, const Fingerprint& now);

inline constexpr std::string_view journal_title = "flockfit journal ";

using JournalEntries = std::unordered_map<std::uint64_t, std::vector<double>>;

struct JournalContent {
  /// Empty if the file ends before it.
  Fingerprint fingerprint;
  JournalEntries entries;
  /// Where the last whole record ends. A kill or a full disk leaves part of another after it.
  std::size_t whole_bytes = 0;
};

/// Throws InputError if this is no journal, or one from a later release.
[[nodiscard]] JournalContent parse_journal(std::string_view bytes);

[[nodiscard]] std::string journal_head(const Fingerprint& fingerprint);
void append_journal_entry(std::string& entries, std::uint64_t key, std::span<const double> numbers);
[[nodiscard]] std::string journal_record(std::string_view content);

}  // namespace flockfit::cli
