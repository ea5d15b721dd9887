// The options of the library's calls. Each field is the pipeline key of the same name, which the manual describes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace flockfit {

enum class PluginKind { optimizer, kernel, encoding, problem };

using OptionValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;
using OptionValues = std::map<std::string, OptionValue, std::less<>>;

/// A name for a plugin with some options set, as a [KIND.LABEL] table gives one.
struct Label {
  PluginKind kind = PluginKind::optimizer;
  std::string name;
  std::string plugin = name;
  OptionValues options;
};

/// When a search ends. In each field, 0 means that it is not set.
struct Limits {
  std::size_t evaluations = 0;
  /// The first optimizer's generations, not counting its first population.
  std::size_t generations = 0;
  /// How many generations in a row may pass without a gain before a stage ends.
  std::size_t patience = 0;
  /// For `patience`: the relative decrease in the best score that a gain must exceed.
  double tolerance = 0;
  double seconds = 0;
};

/// An island model for the chain's first stage: several populations that pass their best points around a ring.
struct IslandOptions {
  std::size_t count = 1;
  /// In generations.
  std::size_t exchange_every = 5;
  /// Assigned to the islands in rotation. Empty: every island runs the chain's first optimizer.
  std::vector<std::string> optimizers;
};

/// How `fit` trades time for accuracy.
enum class Effort { quick, standard, thorough };

/// Empty fields take defaults that depend on the data.
struct SearchOptions {
  /// Names or labels joined by +.
  std::string optimizer;
  std::vector<std::string> kernel;
  std::vector<std::string> encodings;
  std::vector<std::string> objectives;
  std::optional<Effort> effort;
  Limits limits;
  bool expand_bounds = false;
  std::size_t repeats = 1;
  /// The subsample size of each round of successive halving.
  std::vector<std::size_t> rows;
  /// The size of a last subsample, on which the remaining trials are compared but not searched.
  std::optional<std::size_t> deciding_rows;
  /// Whether rows that repeat another's features are left out of the search.
  std::optional<bool> distinct;
  /// The log-likelihood that each searched parameter has to add when trials are compared.
  std::optional<double> parameter_penalty;
  /// The precision of a Gaussian prior on the parameters that each feature has for itself. 0 is none.
  double prior = 0;

  /// When features are selected with one objective: what a feature costs, as a share of the target's spread.
  std::optional<double> feature_penalty;
  /// The optimizers that finish the search for subsets, and that tune each subset's parameters.
  std::string moves;
  std::string refine;
  /// By feature. The name "*" stands for all that are not listed.
  std::map<std::string, double> feature_costs;
  /// Whether the optimizer selects features unaided: from uniform starts, and without the stages `moves` and `refine`.
  std::optional<bool> bare;
};

enum class Scale {
  standard,
  minmax,
  power,
  none,
  balanced,
  balanced_power,
  snv,
  derivative,
  second_derivative,
  differences,
  lssvmlab
};

/// The scale on which a target is learned.
enum class Transform { none, log, sqrt };

/// One of the LS-SVMs whose weighted sum is an ensemble.
struct Member {
  std::string name;
  std::string kernel;
  Scale scale = Scale::balanced;
  Transform transform = Transform::none;
  /// As `SearchOptions::prior`.
  double prior = 0;
  /// Whether its search starts from the first member's tuned values, for the parameters that both have.
  bool builds_on_first = false;
};

/// Fields that are 0 or empty are chosen from the table and the effort.
struct EnsembleOptions {
  /// How many quarters of the rows are held out in turn. Each member is tuned once without each.
  std::size_t folds = 0;
  /// With more rows than this, the marginal likelihood is summed over blocks of neighbouring rows, in linear time.
  std::size_t block_rows = 0;
  std::vector<Member> members;
};

enum class ValidationMethod { kfold, loo, holdout, rolling };

struct ValidationOptions {
  /// Unset: rolling for rows in time order, otherwise k-fold.
  std::optional<ValidationMethod> method;
  std::size_t folds = 5;
  double holdout_fraction = 0.2;
  bool scale_per_fold = true;
  bool stratify = false;
  /// The outer folds of a nested cross-validation, each of which repeats the whole search. 0 is none.
  std::size_t outer_folds = 0;
  /// Whether the validation error and the intervals come from rows that had no part in the search.
  bool calibrate = true;
  /// The column of a table that names each row's group.
  std::string group;
  /// Without groups: whether rows with equal features, or with one value of an identifier, stay together.
  bool auto_group = true;
};

enum class Robust { none, huber, hampel };

struct ModelOptions {
  Robust robust = Robust::none;
  /// Whether the saved model also learns the test rows, once the test figures are taken.
  bool refit = false;
  /// 0 means 4 GB, or three quarters of the container's memory if that is less.
  double memory_gb = 0;
  /// More rows than this, or than fit in memory, are learned approximately. 0: 15,000, or fewer as the effort says.
  std::size_t exact_rows = 0;
  /// The most centres of such an approximation. 0: 3,072, or fewer as the effort says.
  std::size_t centres = 0;
  std::optional<Transform> transform;
  /// Empty, or the lowest and highest value that a prediction or an interval may take.
  std::vector<double> bounds;
  /// Whether the lowest value is dropped once the model learns a target below it. `fit` sets it with a floor of its
  /// own.
  bool lift_floor = false;
  /// Whether an interval's width follows its row, or a series' recent errors. Unset: true for `fit` and for a series.
  std::optional<bool> adaptive_intervals;
  /// The predicted class is that whose probability times its weight is highest. A class that is not listed weighs 1.
  std::map<std::string, double> class_weights;
  /// Also divides each weight by its class's share of the rows. Unset: true if the objective is "balanced-error".
  std::optional<bool> balance_classes;
};

/// The range in which a parameter is searched. With low == high, the parameter is fixed.
struct Range {
  double low = 0;
  double high = 0;
};

/// By name: "gamma", "rbf.sigma" for a part of a kernel, "sigma[cement]" for one feature's value.
using Ranges = std::map<std::string, Range>;

/// How to tune a model. Left as it is, it does what the command `fit` does.
struct FitSpec {
  std::uint64_t seed = 0;
  /// If true, unset options are chosen from the data, as by the command `fit`. If false, they get `run`'s defaults.
  bool automatic = true;
  /// How the features are scaled. With several, validation chooses one.
  std::vector<Scale> scale;
  ValidationOptions validation;
  SearchOptions search;
  Ranges parameters;
  ModelOptions model;
  /// Takes the place of `scale` and `search.kernel`: all members are tuned, and none is chosen.
  std::optional<EnsembleOptions> ensemble;
  std::optional<IslandOptions> islands;
  std::vector<Label> labels;
  /// The pipeline key report.grid, which only the program uses. The library's `fit` needs it to be 0.
  std::size_t landscape_grid = 0;
};

/// How to minimize a function.
struct MinimizeSpec {
  std::uint64_t seed = 0;
  /// Empty: "gwo+nelder-mead", or "nsga2" for several objectives.
  std::string optimizer;
  Limits limits;
  std::optional<IslandOptions> islands;
  std::vector<Label> labels;
  /// Empty, or a point that is scored first, and from which the search begins.
  std::vector<double> start = {};
};

/// Why a search ended.
enum class Stop { evaluations, generations, patience, seconds, converged, interrupted, nothing_to_search };

/// Receives reports of a call's progress. Several threads may call its functions at once, so they must be thread-safe.
class Progress {
 public:
  virtual ~Progress() = default;
  /// Adds to the number of evaluations that are planned.
  virtual void expect(std::int64_t /*evaluations*/) {}
  /// One search has made this many more evaluations. `best` is its lowest score, or infinity if no point is feasible.
  virtual void advance(std::size_t evaluations, double best) = 0;
  /// Names the next step, when that is not a search.
  virtual void announce(const std::string& /*activity*/) {}
};

}  // namespace flockfit
