#pragma once

#include <flockfit/pareto.hpp>
#include <map>
#include <numeric>

namespace flockfit::sdk {

/// The adaptive grid archive of undominated candidates (Coello Coello, Pulido and Lechuga 2004). It reads the options
/// `archive` and `divisions`.
class GridArchive {
 public:
  explicit GridArchive(Search& search)
      : random_(search.random),
        capacity_(search.options.count("archive")),
        divisions_(search.options.real("divisions")) {}

  /// A full archive drops members of crowded cells.
  void admit(const Population& scored) {
    for (const Candidate& candidate : scored) {
      const auto is_as_good = [&](const Candidate& member) { return covers(values_of(member), values_of(candidate)); };
      if (std::ranges::any_of(members_, is_as_good)) continue;
      std::erase_if(members_, [&](const Candidate& member) { return dominates(candidate, member); });
      members_.push_back(candidate);
    }
    for (divide(); members_.size() > capacity_; divide()) {
      members_.erase(members_.begin() + static_cast<std::ptrdiff_t>(roulette(2)));
    }
  }

  /// A cell's chance is its number of members to the power of -pressure. Valid until the next `admit`.
  const Candidate& leader(double pressure) { return members_[roulette(-pressure)]; }

  [[nodiscard]] std::size_t size() const { return members_.size(); }

 private:
  /// Sorts the members into the cells of a grid that spans their objectives' ranges.
  void divide() {
    std::vector<std::vector<int>> places(members_.size());
    for (std::size_t k = 0; k < values_of(members_.front()).size(); ++k) {
      const auto value = [k](const Candidate& member) { return values_of(member)[k]; };
      const auto ends = std::ranges::minmax_element(members_, {}, value);
      const double low = value(*ends.min);
      const double range = value(*ends.max) - low;
      for (std::size_t i = 0; i < members_.size(); ++i) {
        const double share = std::isfinite(range) && range > 0 ? (value(members_[i]) - low) / range : 0;
        places[i].push_back(static_cast<int>(std::min(share * divisions_, divisions_ - 1)));
      }
    }
    std::map<std::vector<int>, std::vector<std::size_t>> by_place;
    for (std::size_t i = 0; i < members_.size(); ++i) by_place[places[i]].push_back(i);
    cells_.clear();
    for (auto& entry : by_place) cells_.push_back(std::move(entry.second));
  }

  /// The index of a random member of a cell that is drawn in proportion to its size to this power.
  std::size_t roulette(double exponent) {
    std::vector<double> sums;
    for (const auto& cell : cells_) sums.push_back(std::pow(static_cast<double>(cell.size()), exponent));
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const auto& cell = cells_[std::ranges::lower_bound(sums, random_.uniform() * sums.back()) - sums.begin()];
    return cell[random_.below(cell.size())];
  }

  Random& random_;
  std::size_t capacity_;
  double divisions_;
  Population members_;
  /// The members of each cell that has any.
  std::vector<std::vector<std::size_t>> cells_;
};

}  // namespace flockfit::sdk
