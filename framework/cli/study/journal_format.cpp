#include "cli/study/journal_format.hpp"

#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <optional>
#include <sstream>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace flockfit::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view journal_first_line = "flockfit journal 1\n";
constexpr std::size_t word_size = 8;

void put_word(std::string& bytes, std::uint64_t word) {
  bytes.append(reinterpret_cast<const char*>(&word), word_size);
}

std::uint64_t take_word(std::string_view& bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), word_size);
  bytes.remove_prefix(word_size);
  return word;
}

/// Leaves `bytes` alone unless they begin with a whole record.
std::optional<std::string_view> take_record(std::string_view& bytes) {
  std::string_view rest = bytes;
  if (rest.size() < 2 * word_size) return std::nullopt;
  const std::uint64_t length = take_word(rest);
  const std::uint64_t checksum = take_word(rest);
  if (length > rest.size() || Hash().add(rest.substr(0, length)).value() != checksum) return std::nullopt;
  bytes = rest.substr(length);
  return rest.substr(0, length);
}

Fingerprint parse_fingerprint(std::string_view record) {
  Fingerprint fingerprint;
  std::istringstream lines{std::string(record)};
  std::string name;
  for (std::uint64_t value = 0; lines >> name >> value;) fingerprint[name] = value;
  return fingerprint;
}

void parse_entries(std::string_view record, JournalEntries& entries) {
  while (record.size() >= 2 * word_size) {
    const std::uint64_t key = take_word(record);
    const std::uint64_t count = take_word(record);
    if (count > record.size() / word_size) throw InputError("it is damaged");
    std::vector<double>& numbers = entries[key];
    numbers.resize(count);
    for (double& number : numbers) number = std::bit_cast<double>(take_word(record));
  }
}

}  // namespace

std::string first_difference(const Fingerprint& stored, const Fingerprint& now) {
  for (const auto& [name, value] : stored) {
    const auto found = now.find(name);
    if (found == now.end() || found->second != value) return boost::replace_all_copy(name, "-", " ");
  }
  return "";
}

JournalContent parse_journal(std::string_view bytes) {
  JournalContent content;
  if (journal_first_line.starts_with(bytes)) return content;
  if (!bytes.starts_with(journal_first_line)) {
    throw InputError("it is {}", bytes.starts_with(journal_title) ? "from a later release" : "not a flockfit journal");
  }
  std::string_view rest = bytes.substr(journal_first_line.size());
  const auto head = take_record(rest);
  if (!head) return content;
  content.fingerprint = parse_fingerprint(*head);
  while (const auto record = take_record(rest)) parse_entries(*record, content.entries);
  content.whole_bytes = bytes.size() - rest.size();
  return content;
}

std::string journal_head(const Fingerprint& fingerprint) {
  std::string lines;
  for (const auto& [name, value] : fingerprint) lines += fmt::format("{} {}\n", name, value);
  return std::string(journal_first_line) + journal_record(lines);
}

void append_journal_entry(std::string& entries, std::uint64_t key, std::span<const double> numbers) {
  put_word(entries, key);
  put_word(entries, numbers.size());
  for (const double number : numbers) put_word(entries, std::bit_cast<std::uint64_t>(number));
}

std::string journal_record(std::string_view content) {
  std::string record;
  put_word(record, content.size());
  put_word(record, Hash().add(content).value());
  return record.append(content);
}

}  // namespace flockfit::cli
