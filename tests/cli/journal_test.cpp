#include "cli/study/journal.hpp"

#include "base/hash.hpp"
#include "io/files.hpp"
#include "search/bowl.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace flockfit;
using namespace flockfit::cli;
using search::History;

namespace {

const Fingerprint unchanged{{"data", 1}, {"pipeline", 2}};

/// Ten records of one entry each.
std::string small_journal() {
  std::string bytes = journal_head(unchanged);
  for (std::uint64_t key = 0; key < 10; ++key) {
    std::string entry;
    append_journal_entry(entry, key, std::vector{0.1 * static_cast<double>(key)});
    bytes += journal_record(entry);
  }
  return bytes;
}

}  // namespace

TEST_CASE("a resumed search scores only what the journal lacks, and ends the same") {
  const testing::Scratch scratch;
  const auto run = [&](const testing::Bowl& bowl, std::size_t patience) {
    Journal journal(scratch.folder(), 0, unchanged);
    journal.resume();
    History history = testing::history_of(
        bowl, {"pso", {.evaluations = 200, .patience = patience, .tolerance = 1}, {}, {.store = &journal}});
    journal.flush();
    return history;
  };
  testing::Bowl first;
  first.delay = std::chrono::microseconds(20);
  REQUIRE(run(first, 3).size() == 80);
  const testing::Bowl second;
  const History resumed = run(second, 0);
  CHECK(second.calls <= 120);
  CHECK(resumed.values == testing::history_of(testing::Bowl(), {"pso", {.evaluations = 200}}).values);
}

TEST_CASE("another release's scores are reused only where they still hold") {
  const testing::Scratch scratch;
  const auto run = [&](const Fingerprint& fingerprint, double floor, std::size_t evaluations) {
    testing::Bowl bowl;
    bowl.delay = std::chrono::microseconds(20);
    bowl.floor = floor;
    Journal journal(scratch.folder(), 0, fingerprint);
    journal.resume();
    const History history =
        testing::history_of(bowl, {"random", {.evaluations = evaluations}, {}, {.store = &journal}});
    journal.flush();
    CHECK(std::ranges::min(history.values) >= floor);
    return journal.reused.load();
  };
  const Fingerprint later{{"data", 1}, {"pipeline", 3}, {"release", 4}};
  REQUIRE(run(unchanged, 0, 60) == 0);
  SECTION("the objective is the same") {
    CHECK(run(later, 0, 80) == 60);
    CHECK(run(later, 0, 80) == 80);
  }
  SECTION("the objective has changed") {
    CHECK(run(later, 10, 30) == 0);
    CHECK(run(later, 10, 60) == 30);
  }
  SECTION("the data has changed") {
    CHECK_THROWS_WITH(run({{"data", 5}, {"release", 4}}, 0, 60), mentions("the data changed"));
  }
}

TEST_CASE("a journal cut anywhere keeps its whole records, and can be added to") {
  const testing::Scratch scratch;
  const std::string bytes = small_journal();
  const std::size_t head = journal_head(unchanged).size();
  for (std::size_t size = 0; size <= bytes.size(); size += 7) {
    const auto path = scratch.file("journal", bytes.substr(0, size));
    Journal journal(scratch.folder(), 0, unchanged);
    journal.resume();
    journal.record(99, std::vector{1.5});
    journal.flush();
    const JournalContent content = parse_journal(read_file(path));
    CHECK(content.entries.size() == 1 + (size < head ? 0 : (size - head) / 40));
    CHECK(content.entries.at(99) == std::vector{1.5});
  }
}

TEST_CASE("a damaged byte never gives a wrong score") {
  const std::string bytes = small_journal();
  for (std::size_t position = bytes.find('\n') + 1; position < bytes.size(); ++position) {
    std::string damaged = bytes;
    damaged[position] ^= 0x10;
    const JournalContent content = parse_journal(damaged);
    CHECK(content.entries.size() < 10);
    for (const auto& [key, numbers] : content.entries) CHECK(numbers == std::vector{0.1 * static_cast<double>(key)});
  }
}

TEST_CASE("resuming is refused, with the cause") {
  const testing::Scratch scratch;
  const auto resume = [&](const std::string& bytes, const Fingerprint& now) {
    static_cast<void>(scratch.file("journal", bytes));
    Journal(scratch.folder(), 0, now).resume();
  };
  CHECK_THROWS_WITH(resume(small_journal(), {{"data", 7}, {"pipeline", 2}}), mentions("the data changed"));
  CHECK_THROWS_WITH(resume("flockfit journal 2\n", unchanged), mentions("later release"));
  CHECK_THROWS_WITH(resume("Dear diary", unchanged), mentions("not a flockfit journal"));
}

TEST_CASE("a journal that predates a part of the fingerprint still resumes") {
  const testing::Scratch scratch;
  static_cast<void>(scratch.file("journal", small_journal()));
  Fingerprint longer = unchanged;
  longer["instruction-set"] = 3;
  Journal journal(scratch.folder(), 0, longer);
  journal.resume();
  CHECK_FALSE(journal.empty());
}

TEST_CASE("a journal of format version 1 opens whole") {
  const std::string bytes = read_file(FLOCKFIT_TESTS_DIR "/cli/journal_v1/journal");
  const JournalContent content = parse_journal(bytes);
  CHECK(content.whole_bytes == bytes.size());
  CHECK(content.fingerprint.at("data") == 4091583171631106935U);
  CHECK(content.fingerprint.at("command") == Hash().add("run").value());
  CHECK(content.entries.size() == 20);
  CHECK(content.entries.at(6184181546857261378U) == std::vector{543.6416016142584});
}
