#pragma once

#include <span>
#include <vector>

#include "experiments/optimize/optimize.hpp"
#include "experiments/optimize/support.hpp"
#include "search/objective.hpp"

namespace flockfit::experiments {

/// The settings that a request allows, and the box in which an optimizer looks for them.
///
/// No optimizer would hit an equation by chance, so each point is moved until the equations hold. Inequalities are
/// left to the search.
class Settings {
 public:
  /// `quantities` and `request` must outlive it. Throws InputError for a request that does not fit the models.
  Settings(const Quantities& quantities, const OptimizeRequest& request, std::span<const Support> supports);

  [[nodiscard]] const search::Box& box() const { return box_; }
  /// The user's constraints, and one for each end of a range on a prediction.
  [[nodiscard]] const std::vector<Linear>& constraints() const { return constraints_; }
  [[nodiscard]] const Notes& notes() const { return notes_; }

  [[nodiscard]] Vector decode(std::span<const double> point) const;
  /// The nearest point of the box to a setting. A missing value (NaN) goes to the middle of its range.
  [[nodiscard]] search::Point encode(const Vector& setting) const;

 private:
  [[nodiscard]] std::size_t number_named(const std::string& name, std::size_t end) const;
  void read_constraints();
  void add_category(std::size_t j);
  void add_number(std::size_t j);
  [[nodiscard]] bool is_whole(std::size_t j) const;

  const Quantities& quantities_;
  const OptimizeRequest& request_;
  search::Box box_;
  /// For each input, the levels that it may take, if it is a category.
  std::vector<std::vector<double>> levels_;
  std::vector<Linear> constraints_;
  std::vector<Linear> equations_;
  /// Those that the training rows meet; see `Support::equations`.
  std::vector<Linear> equations_of_rows_;
  Notes notes_;
};

}  // namespace flockfit::experiments
