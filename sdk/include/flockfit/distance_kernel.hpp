// A kernel that is a function of distance needs only that function, its profile. A profile is a class, made from the
// `const Options&` or from nothing, with these const members:
//
//   simd::Pack value(simd::Pack q)             K, where q = |x - z|^2 / sigma^2
//                                              optionally with `double scale = 1` after q: K at q * scale
//   simd::Pack slope(simd::Pack q)             optional: dK/dq, finite at 0; it brings gradients
//   std::string formula(const std::string& q)  optional: K in words, given those for q
//   std::string equivalents(double sigma)      optional: further lines for the formula
//   std::string c_body()                       optional: C statements that return K, given `q`; it brings export
//
// `distance_kernel<Profile>({...})` adds the parameter sigma and the option per_feature. With
// `distance_kernel<Profile, AbsoluteDifference>`, q = sum |x_j - z_j| / sigma.
#pragma once

#include <cmath>
#include <flockfit/kernel.hpp>
#include <flockfit/pairs.hpp>
#include <string>
#include <vector>

namespace flockfit::sdk {

template <class Profile, class Term>
class DistanceKernel {
 public:
  explicit DistanceKernel(const KernelTask& task)
      : profile_(make_profile(task.options)), per_feature_(task.options.flag("per_feature")) {
    const auto columns = static_cast<double>(std::max<std::size_t>(task.columns, 1));
    const double typical = task.spread * (euclidean ? std::sqrt(columns) : columns);
    // A width of its own must be able to switch a feature off.
    const double widest = typical * (per_feature_ ? 1e4 : 1e2);
    const uint32_t flags = FLOCKFIT_LOGARITHMIC | FLOCKFIT_WIDTH | (per_feature_ ? FLOCKFIT_PER_FEATURE : 0);
    parameters.push_back({"sigma", 1e-2 * std::min(typical, 3 * task.spread), widest, typical, flags, narrowest});
  }

  std::vector<Parameter> parameters;

  [[nodiscard]] bool offers(std::string_view extension) const {
    if (extension == FLOCKFIT_KERNEL_DISTANCES) return euclidean && !per_feature_;
    if (extension == FLOCKFIT_KERNEL_GRADIENT) return has_slope;
    if (extension == FLOCKFIT_KERNEL_FORMULA) return has_formula;
    return extension == FLOCKFIT_KERNEL_C_SOURCE && has_c_body;
  }

  void fill(Values values, const Rows& a, const Rows& b, Tile tile) const {
    const std::vector<double> scales = column_scales(values, a.columns);
    fill_pairs<Term>(a, b, tile, value_of_sum(values), per_feature_ ? scales.data() : nullptr);
  }

  void from_distances(Values values, const double* squared_distances, std::size_t count, double* entries) const {
    simd::transform(squared_distances, count, entries, value_of_sum(values));
  }

  /// If t is the part of q that sigma scales, dq/dsigma = -degree t / sigma.
  void contract(Values values, const Rows& a, const Rows& b, Weights weights, Sums sums) const {
    if constexpr (has_slope) {
      if (per_feature_) {
        const auto slope = [profile = profile_](simd::Pack q) { return profile.slope(q); };
        const auto shares = weigh_terms<Term>(a, b, weights, slope, column_scales(values, a.columns).data());
        for (std::size_t j = 0; j < a.columns; ++j) sums[0][j] -= Term::degree * shares[j] / values[0][j];
      } else {
        const auto share = [profile = profile_, scale = sum_scale(values)](simd::Pack sum) {
          return sum * scale * profile.slope(sum * scale);
        };
        sums[0][0] -= Term::degree * weigh_pairs<Term>(a, b, weights, share) / values[0][0];
      }
    }
  }

  [[nodiscard]] std::string formula(Values values, std::size_t) const {
    std::string text;
    if constexpr (has_formula) {
      const char* const shared = euclidean ? "|x - z|^2 / sigma^2" : "sum |x_j - z_j| / sigma";
      const char* const own = euclidean ? "sum (x_j - z_j)^2 / sigma_j^2" : "sum |x_j - z_j| / sigma_j";
      text = profile_.formula(per_feature_ ? own : shared);
    }
    if constexpr (requires { &Profile::equivalents; }) {
      if (!per_feature_) text += "\n" + profile_.equivalents(values[0][0]);
    }
    return text;
  }

  [[nodiscard]] std::string c_source(Values values, std::size_t columns, const std::string& name) const {
    std::string body;
    std::string difference = "(x[j] - z[j])";
    if (per_feature_) {
      for (const double scale : column_scales(values, columns)) body += (body.empty() ? "" : ", ") + literal(scale);
      body = "  static const double scale[] = {" + body + "};\n";
      difference = "(" + difference + " * scale[j])";
    }
    body += c_sum(columns, euclidean ? difference + " * " + difference : "fabs" + difference);
    body += "  const double q = sum" + (per_feature_ ? "" : " * " + literal(sum_scale(values))) + ";\n";
    if constexpr (has_c_body) body += profile_.c_body();
    return c_function(name, body);
  }

 private:
  static constexpr bool euclidean = Term::degree == 2;
  static constexpr bool takes_scale = requires(const Profile& profile) { profile.value(simd::Pack{}, 1.0); };
  static constexpr bool has_slope = requires { &Profile::slope; };
  static constexpr bool has_formula = requires { &Profile::formula; };
  static constexpr bool has_c_body = requires { &Profile::c_body; };
  /// Keeps 1 / sigma^2 finite.
  static constexpr double narrowest = 1e-150;

  static Profile make_profile([[maybe_unused]] const Options& options) {
    if constexpr (std::is_constructible_v<Profile, const Options&>) {
      return Profile(options);
    } else {
      return Profile{};
    }
  }

  /// Widths of their own divide the columns before the sum is taken, and a shared one divides the sum.
  [[nodiscard]] std::vector<double> column_scales(Values values, std::size_t columns) const {
    std::vector<double> scales(per_feature_ ? columns : 0);
    for (std::size_t j = 0; j < scales.size(); ++j) scales[j] = 1 / values[0][j];
    return scales;
  }

  [[nodiscard]] double sum_scale(Values values) const {
    return per_feature_ ? 1 : 1 / (euclidean ? values[0][0] * values[0][0] : values[0][0]);
  }

  [[nodiscard]] auto value_of_sum(Values values) const {
    return [profile = profile_, scale = sum_scale(values)](simd::Pack sum) {
      if constexpr (takes_scale) {
        return profile.value(sum, scale);
      } else {
        return profile.value(sum * scale);
      }
    };
  }

  Profile profile_;
  bool per_feature_;
};

template <class Profile, class Term = SquaredDifference>
Plugin distance_kernel(About about) {
  about.options.push_back(flag("per_feature", false, "A width for each feature"));
  return kernel<DistanceKernel<Profile, Term>>(std::move(about));
}

}  // namespace flockfit::sdk
