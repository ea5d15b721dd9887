#include "tune/ensemble/default_members.hpp"

#include "data/input_map.hpp"
#include "data/series/series.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

using Members = std::vector<Member>;

/// Members that err in different ways. The first of each list is the best on its own, and is all that `quick` tunes.
class Roster {
 public:
  Roster(const FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset, bool recall_copies)
      : catalog_(catalog),
        samples_(dataset.train),
        effort_(spec.search.effort.value_or(Effort::standard)),
        recall_copies_(recall_copies),
        is_large_(samples_.size() >= policy::large_table),
        follows_time_(dataset.ordered),
        has_floor_(!spec.model.bounds.empty() && spec.model.bounds.front() >= 0),
        // A power transform would bend a series' trend, and its lags all but equal each other.
        plain_(dataset.schema.is_series() || data::learn_recombination(Scale::differences, samples_.x).empty()
                   ? Scale::balanced
                   : Scale::differences),
        power_(dataset.schema.is_series() ? plain_ : Scale::balanced_power) {}

  [[nodiscard]] Members for_numbers() const {
    const bool is_positive = samples_.y.minCoeff() >= 0;
    const double skewness = data::skewness(samples_.y.array());
    const Transform transform = is_positive && skewness > policy::clear_skewness ? Transform::log : Transform::none;
    if (effort_ == Effort::quick && !is_large_) {
      // With no other member to fall back on, the milder transform is the safer one.
      const bool has_long_tail = is_positive && skewness > 3 * policy::clear_skewness;
      return {{"plain", adaptive(), supple(), has_long_tail ? Transform::sqrt : Transform::none, 1}};
    }
    Members members;
    if (is_large_) {
      members.push_back(projected(plain_, 0.5));
      if (effort_ == Effort::quick) return members;
      members.push_back({"sharp", sharp(), supple(), transform, 0.5});
    } else {
      members.push_back({"stiff", adaptive(), plain_, Transform::none, 3});
      members.push_back({"supple", adaptive(), supple(), transform, 0.5, true});
      if (can_project()) members.push_back(projected(plain_, 0.5));
    }
    if (can_warp()) members.push_back(warped(0.5));
    if (!is_large_ || follows_time_) members.push_back({"linear", sum("linear-repeat", {"linear"}), plain_});
    if (effort_ != Effort::thorough) return members;
    members.push_back(is_large_ ? Member{"supple", adaptive(), power_, Transform::none, 0.5}
                                : Member{"sharp", sharp(), plain_, Transform::none, 2, true});
    members.push_back({"even", even(), plain_});
    if (is_positive) members.push_back({"root", adaptive(), plain_, Transform::sqrt, 0.5, !is_large_});
    return members;
  }

  /// The errors of neighbouring forecasts are alike, and learned projections would fit them. Seasons and other effects
  /// often multiply each other, which a root allows for. Unlike a logarithm, it outlasts an outage's zeros.
  [[nodiscard]] Members for_series() const {
    if (effort_ == Effort::quick) return {{"plain", adaptive(), plain_, Transform::none, 1}};
    const Vector actual = samples_.actual().col(0);
    const bool is_clear_of_zero =
        actual.minCoeff() > policy::clear_of_zero * actual.maxCoeff() && !data::changes_level(actual);
    const bool stays_positive = actual.minCoeff() >= 0 && (has_floor_ || is_clear_of_zero);
    Members members{{"stiff", adaptive(), plain_, Transform::none, 3},
                    {"supple", adaptive(), plain_, stays_positive ? Transform::sqrt : Transform::none, 0.5, true}};
    if (can_warp()) members.emplace_back(warped(0.5)).builds_on_first = true;
    members.push_back({"linear", "linear", plain_});
    if (effort_ != Effort::thorough) return members;
    members.push_back({"sharp", adaptive("sharp", {{"smoothness", 0.5}}), plain_, Transform::none, 2, true});
    members.push_back({"even", even(), plain_});
    return members;
  }

  /// A class tells less than a number does, so the priors are stronger.
  [[nodiscard]] Members for_classes() const {
    if (effort_ == Effort::quick) return {{"plain", adaptive(), plain_, Transform::none, 4}};
    Members members{{"stiff", adaptive(), plain_, Transform::none, 16},
                    {"plain", adaptive(), power_, Transform::none, 3, true}};
    if (can_project()) members.push_back(projected(plain_, 2));
    if (can_warp()) members.push_back(warped(2));
    if (!is_large_) members.push_back({"even", even(), plain_});
    if (effort_ == Effort::thorough) members.push_back({"sharp", sharp(), plain_, Transform::none, 2, true});
    return members;
  }

  [[nodiscard]] Members for_wide_table() const {
    if (effort_ == Effort::quick) return {{"even", even(), plain_}};
    return {{"even", even(), plain_}, {"linear", sum("linear-repeat", {"linear"}), plain_}};
  }

  /// Scatter and drifting baselines often outweigh what a spectrum says, and these maps remove them.
  [[nodiscard]] Members for_spectra() const {
    Members members{{"derivative", even(), Scale::derivative}, {"even", even(), Scale::balanced}};
    if (effort_ == Effort::quick) return members;
    members.push_back({"snv", even(), Scale::snv});
    members.push_back({"second-derivative", even(), Scale::second_derivative});
    if (samples_.x.cols() <= std::ptrdiff_t{policy::most_feature_widths}) {
      members.push_back({"stiff-derivative", adaptive(), Scale::derivative, Transform::none, 3});
      members.push_back({"stiff", adaptive(), Scale::balanced, Transform::none, 3});
    }
    return members;
  }

 private:
  /// Small differences, where there are any, matter more than the shapes of the columns.
  [[nodiscard]] Scale supple() const { return plain_ == Scale::differences ? plain_ : power_; }
  [[nodiscard]] bool can_warp() const { return samples_.x.cols() <= policy::most_warped_columns; }
  [[nodiscard]] bool can_project() const {
    return samples_.x.cols() > 1 && samples_.x.cols() <= policy::most_projected_columns;
  }

  [[nodiscard]] std::string sum(const std::string& name, std::vector<std::string> parts) const {
    if (recall_copies_) parts.push_back(offer(catalog_, {PluginKind::kernel, "repeat", "delta"}));
    return parts.size() == 1 ? parts.front() : offer(catalog_, {PluginKind::kernel, name, "mixed", {{"parts", parts}}});
  }

  [[nodiscard]] std::string adaptive(const std::string& name = policy::ensemble_kernel,
                                     const OptionValues& options = {}) const {
    return sum(name + "-repeat", {offer(catalog_, {PluginKind::kernel, name, policy::ensemble_kernel, options})});
  }

  [[nodiscard]] std::int64_t projections() const {
    return can_project() ? std::min<std::int64_t>(is_large_ ? 8 : 4, samples_.x.cols()) : 0;
  }

  [[nodiscard]] std::string sharp() const {
    return adaptive("sharp", {{"smoothness", 0.5}, {"projections", is_large_ ? projections() : 0}});
  }

  /// One width for all features, and a linear part.
  [[nodiscard]] std::string even() const { return sum("even", {"matern", "linear"}); }

  [[nodiscard]] Member projected(Scale scale, double prior) const {
    return {"projected", adaptive("projected", {{"projections", projections()}}), scale, Transform::none, prior, true};
  }

  [[nodiscard]] Member warped(double prior) const {
    return {"warped", adaptive("warped", {{"warp", true}}), power_, Transform::none, prior, !is_large_};
  }

  host::Catalog& catalog_;
  const data::Samples& samples_;
  Effort effort_;
  bool recall_copies_;
  bool is_large_;
  bool follows_time_;
  /// Whether the target's bounds rule out negative values.
  bool has_floor_;
  Scale plain_;
  Scale power_;
};

Members suited_members(const Roster& roster, const data::Dataset& dataset) {
  if (!dataset.schema.is_series() && !data::find_spectra(dataset.train.x).empty()) return roster.for_spectra();
  if (dataset.schema.features.size() > policy::most_feature_widths) return roster.for_wide_table();
  if (dataset.schema.is_series()) return roster.for_series();
  return dataset.train.has_classes() ? roster.for_classes() : roster.for_numbers();
}

}  // namespace

std::string offer(host::Catalog& catalog, const Label& label) {
  if (!catalog.defines(label.kind, label.name)) catalog.define(label.kind, label.name, label.plugin, label.options);
  return label.name;
}

std::vector<Member> default_members(const FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset,
                                    bool recall_copies) {
  std::vector<Member> members = suited_members(Roster(spec, catalog, dataset, recall_copies), dataset);
  for (std::size_t k = 0; k < members.size(); ++k) {
    // What the user has set holds for every member.
    if (!spec.scale.empty()) members[k].scale = spec.scale[k % spec.scale.size()];
    members[k].transform = spec.model.transform.value_or(members[k].transform);
    if (spec.search.prior > 0) members[k].prior = spec.search.prior;
  }
  return members;
}

}  // namespace flockfit::tune
