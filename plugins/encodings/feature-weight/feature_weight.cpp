#include <algorithm>
#include <cmath>
#include <flockfit/encoding.hpp>

#include "../subsets.hpp"
#include "../widths.hpp"
#include "relevance.hpp"

using namespace flockfit::sdk;
using namespace feature_weight;

namespace {

/// An index from 0 to count - 1, drawn log-uniformly, so that small ones are the most likely.
std::size_t log_uniform_index(Random& random, std::size_t count) {
  return static_cast<std::size_t>(std::pow(static_cast<double>(count) + 1, random.uniform())) - 1;
}

/// A coordinate c stands for the weight (c + 1) / 2. The switches of the optional features come first. A feature in
/// `keep` has a coordinate only with `scale_features`, and that spans just the weights above the threshold.
class FeatureWeight {
 public:
  explicit FeatureWeight(const EncodingTask& task)
      : threshold_(2 * task.options.real("threshold") - 1),
        scales_(task.options.flag("scale_features")),
        start_(task.options.text("start")),
        feature_count_(task.features.size()),
        widths_(task) {
    const std::vector<bool> required = listed_features(task, "keep");
    for (std::size_t f = 0; f < required.size(); ++f) (required[f] ? required_ : optional_).push_back(f);
    const std::size_t most = task.options.count("max_features");
    if (most > 0 && most < required_.size()) {
      throw BadInput("keep names " + std::to_string(required_.size()) + " features, but max_features is " +
                     std::to_string(most) + ". Raise max_features, or keep fewer.");
    }
    room_ = std::min(optional_.size(), most > 0 ? most - required_.size() : optional_.size());
    if (room_ == 0) optional_.clear();

    if (start_ == "informed" && room_ > 0 && !task.targets.empty())
      relevance_ = measure_relevance(task, required, room_);
  }

  [[nodiscard]] Box box() const {
    Box box;
    for (std::size_t j = 0; j < optional_.size(); ++j) box.add(-1, 1, FLOCKFIT_SWITCH, threshold_);
    for (std::size_t k = 0; scales_ && k < required_.size(); ++k) box.add(-1, 1);
    return box;
  }

  void decode(Coordinates from, Decoded to) const { widths_.apply(weights_at(from), to); }

  void encode(Decoded from, std::span<double> to) const {
    // std::nextafter would give a denormal for a threshold of 0, and the host flushes those to 0.
    const double barely_on = threshold_ + 1e-12;
    for (std::size_t j = 0; j < optional_.size(); ++j) {
      const double weight = from.weights[optional_[j]];
      const double on = scales_ ? std::max(2 * weight - 1, barely_on) : (threshold_ + 1) / 2;
      to[j] = weight > 0 ? on : off_at(0.5);
    }
    for (std::size_t k = 0; scales_ && k < required_.size(); ++k) {
      to[optional_.size() + k] = 2 * (from.weights[required_[k]] - least_weight()) / (1 - least_weight()) - 1;
    }
    for (double& coordinate : to) coordinate = std::clamp(coordinate, -1.0, 1.0);
    widths_.restore(weights_at(to), from.parameters);
  }

  void draw(Random& random, std::span<double> coordinates) const {
    if (start_ == "uniform") {
      for (double& coordinate : coordinates) coordinate = random.uniform(-1, 1);
      return;
    }
    for (std::size_t j = 0; j < coordinates.size(); ++j) {
      coordinates[j] = j < optional_.size() ? off_at(random.uniform()) : random.uniform();
    }
    if (room_ == 0) return;
    for (const std::size_t feature : relevance_.paths.empty() ? sparse_subset(random) : informed_subset(random)) {
      const auto found = std::ranges::find(optional_, feature);
      if (found != optional_.end()) coordinates[found - optional_.begin()] = random.uniform((threshold_ + 1) / 2, 1);
    }
  }

  void pull_back(Coordinates at, const Derivatives& derivatives) const {
    widths_.pull_back(weights_at(at), derivatives);
  }

 private:
  [[nodiscard]] std::vector<double> weights_at(Coordinates coordinates) const {
    const std::vector<std::size_t> on = switches_on(coordinates.first(optional_.size()), threshold_, room_);
    std::vector<double> weights(feature_count_, 0.0);
    for (const std::size_t j : on) weights[optional_[j]] = scales_ ? (coordinates[j] + 1) / 2 : 1;
    for (std::size_t k = 0; k < required_.size(); ++k) {
      weights[required_[k]] = scales_ ? std::lerp(least_weight(), 1.0, (coordinates[optional_.size() + k] + 1) / 2) : 1;
    }
    if (on.empty() && required_.empty() && !optional_.empty()) {
      weights[optional_[std::ranges::max_element(coordinates) - coordinates.begin()]] = 1;
    }
    return weights;
  }

  [[nodiscard]] double least_weight() const { return (threshold_ + 1) / 2; }

  /// A coordinate far below the threshold, so that a swarm's first steps do not switch half of the table on.
  [[nodiscard]] double off_at(double fraction) const { return -1 + fraction * (threshold_ + 1) / 4; }

  [[nodiscard]] Features sparse_subset(Random& random) const {
    Features subset(1 + log_uniform_index(random, std::min<std::size_t>(room_, 20)));
    for (std::size_t& feature : subset) feature = optional_[random.below(optional_.size())];
    return subset;
  }

  /// A subset from a path, sometimes with a feature exchanged for another that is relevant alone.
  [[nodiscard]] Features informed_subset(Random& random) const {
    const Path& path = relevance_.paths[log_uniform_index(random, relevance_.paths.size())];
    Features subset = path[random.below(path.size())];
    if (random.chance(0.3)) {
      const std::size_t substitute = relevance_.ranking[log_uniform_index(random, relevance_.ranking.size())];
      subset[subset.size() - 1 - log_uniform_index(random, subset.size())] = substitute;
    }
    return subset;
  }

  /// The option `threshold`, converted from a weight to a coordinate.
  double threshold_;
  bool scales_;
  std::string start_;
  std::size_t feature_count_;
  Widths widths_;
  std::vector<std::size_t> required_;
  std::vector<std::size_t> optional_;
  /// How many optional features may be on.
  std::size_t room_ = 0;
  Relevance relevance_;
};

}  // namespace

FLOCKFIT_PLUGIN(encoding<FeatureWeight, Decodes::features>({
    .name = "feature-weight",
    .summary = "Selects features: each has a weight from 0 to 1, and is kept if that is above a threshold",
    .options = {real("threshold", 0.5, {0.001, 0.999}, "A feature is kept if its weight is above this"),
                flag("scale_features", false, "A kept feature is also multiplied by its weight"),
                list("keep", "", "Features that every subset has"),
                integer("max_features", 0, {0, 1e9}, "The largest subset, those in keep included; 0 for no limit"),
                choice("start", "informed", "informed,sparse,uniform",
                       "First subsets: of features that explain the training rows, of a few at random, or of any"),
                flag("adapt_width", true, "The kernel's width follows the size of the subset")},
}))
