#include <algorithm>
#include <flockfit/encoding.hpp>

#include "../subsets.hpp"
#include "../widths.hpp"

using namespace flockfit::sdk;

namespace {

/// A switch for each band, in the order of the columns, and then one for each feature that stands alone.
class Bands {
 public:
  explicit Bands(const EncodingTask& task) : kept_(listed_features(task, "keep")), widths_(task) {
    const std::vector<bool> alone = listed_features(task, "alone");
    std::vector<std::size_t> spectrum;
    for (std::size_t f = 0; f < alone.size(); ++f) {
      if (!alone[f] && !kept_[f]) spectrum.push_back(f);
    }
    if (spectrum.empty()) throw BadInput("keep and alone name every feature, which leaves none for the bands");
    bands_.resize(std::min(task.options.count("count"), spectrum.size()));
    for (std::size_t k = 0; k < spectrum.size(); ++k)
      bands_[k * bands_.size() / spectrum.size()].push_back(spectrum[k]);
    for (std::size_t f = 0; f < alone.size(); ++f) {
      if (alone[f] && !kept_[f]) bands_.push_back({f});
    }
    most_ = task.options.count("max_bands") > 0 ? task.options.count("max_bands") : bands_.size();
  }

  [[nodiscard]] Box box() const {
    Box switches;
    for (std::size_t j = 0; j < bands_.size(); ++j) switches.add(-1, 1, FLOCKFIT_SWITCH, 0);
    return switches;
  }

  void decode(Coordinates from, Decoded to) const { widths_.apply(weights_at(from), to); }

  void encode(Decoded from, std::span<double> to) const {
    const auto is_on = [&](std::size_t feature) { return from.weights[feature] > 0; };
    for (std::size_t j = 0; j < bands_.size(); ++j) to[j] = std::ranges::any_of(bands_[j], is_on) ? 0.5 : -0.75;
    widths_.restore(weights_at(to), from.parameters);
  }

  /// Up to three stretches of the spectrum, since a peak seldom ends where a band does.
  void draw(Random& random, std::span<double> coordinates) const {
    for (double& coordinate : coordinates) coordinate = random.uniform(-1, -0.5);
    for (std::size_t stretches = 1 + random.below(3); stretches > 0; --stretches) {
      const std::size_t length = 1 + random.below(1 + random.below(1 + bands_.size() / 4));
      const std::size_t first = random.below(bands_.size() - length + 1);
      for (double& coordinate : coordinates.subspan(first, length)) coordinate = random.uniform(0.5, 1);
    }
  }

  void pull_back(Coordinates at, const Derivatives& derivatives) const {
    widths_.pull_back(weights_at(at), derivatives);
  }

 private:
  [[nodiscard]] std::vector<double> weights_at(Coordinates coordinates) const {
    std::vector<std::size_t> on = switches_on(coordinates, 0, most_);
    if (on.empty() && std::ranges::count(kept_, true) == 0)
      on.push_back(std::ranges::max_element(coordinates) - coordinates.begin());
    std::vector<double> weights(kept_.begin(), kept_.end());
    for (const std::size_t band : on) {
      for (const std::size_t feature : bands_[band]) weights[feature] = 1;
    }
    return weights;
  }

  std::vector<bool> kept_;
  Widths widths_;
  /// The features of each switch.
  std::vector<std::vector<std::size_t>> bands_;
  std::size_t most_ = 0;
};

}  // namespace

FLOCKFIT_PLUGIN(encoding<Bands, Decodes::features>({
    .name = "bands",
    .summary = "Selects bands of neighbouring columns, such as the wavelengths of a spectrum",
    .options = {integer("count", 20, {1, 1e6}, "The columns are cut into this many bands of equal width"),
                integer("max_bands", 0, {0, 1e6}, "The most bands in a subset; 0 for no limit"),
                list("keep", "", "Features that are in no band, and that every subset has"),
                list("alone", "", "Features that are no part of the spectrum; each is a band of its own"),
                flag("adapt_width", true, "The kernel's width follows the size of the subset")},
}))
