#include "report/targets_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace flockfit::report {
namespace {

/// A row for each target, and a column for each figure that any of them has.
Table target_table(const std::vector<TargetDigest>& targets) {
  std::vector<std::string> labels;
  for (const TargetDigest& digest : targets) {
    for (const Fact& fact : digest.highlights) {
      if (std::ranges::count(labels, fact.label) == 0) labels.push_back(fact.label);
    }
  }
  TextTable table{{{"target"}}};
  append(table.rows[0], labels);
  table.rows[0].emplace_back("folder");
  for (const TargetDigest& digest : targets) {
    std::vector<std::string>& row = table.rows.emplace_back(1, digest.target);
    for (const std::string& label : labels) {
      const auto fact = std::ranges::find(digest.highlights, label, &Fact::label);
      row.push_back(fact == digest.highlights.end() ? "-" : fact->text);
    }
    row.push_back(digest.folder);
  }
  return {.title = "All targets", .cells = table, .hint = "Each folder has that target's own report.html."};
}

}  // namespace

Report report_of(const std::vector<TargetDigest>& targets) {
  Notes poor;
  Notes verdicts;
  Json entries = Json::array();
  for (const TargetDigest& digest : targets) {
    const std::string verdict = join(digest.verdict, " ");
    if (!digest.useful) poor.push_back(digest.target);
    verdicts.push_back(fmt::format("{}: {}", digest.target, verdict));
    entries.push_back(
        {{"target", digest.target}, {"folder", digest.folder}, {"useful", digest.useful}, {"verdict", verdict}});
  }
  std::string verdict = fmt::format("Each of the {} was studied by itself.", counted(targets.size(), "target"));
  if (!poor.empty()) verdict += fmt::format(" No useful model was found for {}.", first_few(poor, 10));
  return {.kind = "Summary of",
          .subject = counted(targets.size(), "target"),
          .verdict = {verdict},
          .useful = poor.empty(),
          .blocks = {target_table(targets), NoteList{"Verdicts", verdicts}},
          .document_name = targets_document,
          .document = [entries] {
            return Json{{"targets", entries}};
          }};
}

}  // namespace flockfit::report
