#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/findings.hpp"
#include "report/page/chart.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {

/// Builds a page from the top down. Every argument is plain text, and stays text whatever it holds.
class Document {
 public:
  /// `kind` stands above the title: "Model for", "Optimizers on".
  Document(std::string_view kind, std::string_view title);

  // These come first.
  void verdict(std::span<const std::string> sentences, bool good = true);
  void warnings(const Notes& warnings);
  void highlights(std::span<const Fact> figures);

  /// Starts a group of cards, which flow into as many columns as fit.
  void section(std::string_view title);

  // Each of these is a card. One with nothing to show is left out.
  void chart(const Chart& chart);
  void table(std::string_view title, const TextTable& table, std::string_view caption = "");
  void facts(std::string_view title, std::span<const Fact> facts);
  void list(std::string_view title, const Notes& items);

  /// With the style sheet and the scripts inside it.
  [[nodiscard]] std::string html() const;

 private:
  void card(std::string_view title, std::string_view content, std::string_view caption = "", bool wide = false);

  std::string title_;
  std::string body_;
  /// The heading of a section that has no card yet.
  std::string pending_;
};

}  // namespace flockfit::report
