// libflockfit: tunes an LS-SVM on arrays, or minimizes a function. Link with the CMake target flockfit::flockfit.
//
// Wrong input throws std::invalid_argument, and any other failure std::runtime_error. Calls share nothing, so any
// number of them can run at once.
#pragma once

#include <filesystem>
#include <flockfit/box.hpp>
#include <flockfit/spec.hpp>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit {
inline namespace library {

/// The resources of one call. No result depends on the number of threads.
struct Runtime {
  /// How many threads to use, including the calling one. 0 means every core that the process may use.
  std::size_t threads = 0;
  /// When a stop is requested, the search ends and the call returns the best that it has found.
  std::stop_token stop;
  /// Optional. The caller owns it, and keeps it alive until the call has returned or the `Minimizer` is destroyed.
  Progress* progress = nullptr;
  /// Searched for plugins before FLOCKFIT_PLUGIN_PATH and the installed ones.
  std::vector<std::filesystem::path> plugin_folders;
  /// Plugins that the calling process defines. They hide any files of the same names. A descriptor belongs to its
  /// `sdk::Plugin`, which must outlive the call and any model that it returns:
  ///
  ///   static const sdk::Plugin mine = sdk::optimizer<my_loop>({.name = "mine"});
  ///   runtime.plugins = {mine.descriptor()};
  std::vector<const flockfit_descriptor*> plugins = {};
};

/// The levels of each categorical feature, by the feature's name. Its cells in `x` are indices into them, from 0.
using Levels = std::map<std::string, std::vector<std::string>>;

/// Training rows. The spans view the caller's memory, which is read only during the call.
struct Samples {
  /// The features in row-major order, with NaN for a missing value.
  std::span<const double> x;
  /// For regression: a finite target for each row.
  std::span<const double> y;
  /// Empty: x1, x2 and so on.
  std::vector<std::string> feature_names;
  std::string target_name = "y";
  /// Empty, or a number for each row. Rows with equal numbers are held out together.
  std::span<const std::size_t> groups;
  /// True if the rows run from the oldest to the newest. A row is then validated only by models of earlier rows. If it
  /// is unset, rows that drift as a time series does are taken to be in time order.
  std::optional<bool> in_time_order;
  Levels levels;
  /// For classification, in place of `y`: each row's class.
  std::span<const std::string> labels;
  /// Empty, or how much each row's error counts. Only their ratios matter, and a row of weight 0 is left out.
  std::span<const double> weights;
};

/// Rows to predict, laid out as in `Samples`.
struct Rows {
  std::span<const double> x;
  /// Empty: the model's `columns()`. Otherwise any names, in any order, that include its `features()`.
  std::vector<std::string> feature_names;
  /// Needed for each categorical feature. They are matched to the training levels by name, so their order may differ.
  Levels levels;
};

struct Prediction {
  /// For regression: each row's prediction and, if a `level` was given, the ends of its prediction interval.
  std::vector<double> values;
  std::vector<double> lower;
  std::vector<double> upper;
  /// For classification: each row's class and, if a `level` was given, its conformal prediction set. A class is an
  /// index into `Model::classes()`.
  std::vector<std::size_t> classes;
  std::vector<std::vector<std::size_t>> sets;
  /// For classification: each row's probability of each class, in row-major order.
  std::vector<double> probabilities;
  /// About empty columns, categories that training did not see, and rows far outside the training data.
  std::vector<std::string> warnings;
};

/// A trained model. It never changes, so copies are cheap and any number of threads may use one at once.
class Model {
 public:
  /// Reads the text of a model.json. Throws std::invalid_argument if it is damaged, or is a model of a series.
  [[nodiscard]] static Model from_json(std::string_view text, const Runtime& runtime = {});
  [[nodiscard]] std::string to_json() const;

  /// The names of the training data's columns, without the target.
  [[nodiscard]] std::vector<std::string> columns() const;
  /// The columns that the model uses.
  [[nodiscard]] std::vector<std::string> features() const;
  /// The class labels. Empty for regression.
  [[nodiscard]] std::vector<std::string> classes() const;

  /// A prediction for each row of `x`, which holds the `columns()` in row-major order. It is for regression on numeric
  /// features only, gives no warnings, and ignores `Runtime::stop`.
  [[nodiscard]] std::vector<double> predict(std::span<const double> x, const Runtime& runtime = {}) const;

  /// Predicts with any model, including those with categorical features or classes. An interval or a set covers a new
  /// row's target with probability `level`. On a stop request it throws std::runtime_error.
  [[nodiscard]] Prediction predict_in_full(const Rows& rows, std::optional<double> level = {},
                                           const Runtime& runtime = {}) const;

  /// These three are for the library's own use.
  struct State;
  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

/// One model on the Pareto front of a feature selection.
struct FrontModel {
  Model model;
  /// The value of the first objective.
  double score = 0;
};

struct FittedMember {
  Member member;
  /// Its factor in the ensemble's sum.
  double weight = 0;
  /// Its own RMSE or misclassification rate on held-out rows.
  double error = 0;
};

struct FitResult {
  Model model;
  /// With "feature-count" among the objectives: the best model of each size, the smallest first.
  std::vector<FrontModel> front;
  /// The spec with every default filled in. Passing it to `fit` with the same samples gives the same model.
  FitSpec spec;
  /// Empty unless the model is an ensemble. `kernel` and `parameters` then describe the member with the most weight.
  std::vector<FittedMember> members;
  std::string kernel;
  std::map<std::string, double> parameters;
  /// Each kept feature's share of the variation in the predictions.
  std::map<std::string, double> importance;
  /// The RMSE or misclassification rate on rows that had no part in the search. NaN if there were too few rows,
  /// or if the search was stopped.
  double validation_error = 0;
  double validation_r2 = 0;
  /// The mean error over `validation.outer_folds`; NaN without them.
  double outer_error = 0;
  std::size_t evaluations = 0;
  Stop stopped_by = Stop::evaluations;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Tunes a model and trains it on every row, as the command `fit` does when it holds back no test rows.
[[nodiscard]] FitResult fit(const Samples& samples, const FitSpec& spec = {}, const Runtime& runtime = {});

/// A function to minimize. NaN or infinity marks a point at which it fails, and an exception ends the search.
struct Objective {
  /// Writes the point's `count` objectives, and then its constraints, to `values`. Both spans are valid only during the
  /// call. It runs with denormal numbers flushed to zero.
  std::function<void(std::span<const double> point, std::span<double> values)> evaluate;
  std::size_t count = 1;
  /// If true, several threads may call `evaluate` at once. If false, only the calling thread does.
  bool thread_safe = false;
  /// The number of constraints. Each is satisfied where its value is at most 0.
  std::size_t constraints = 0;
  /// If true, `evaluate` is given a whole batch, one point after another, and writes the values of each in turn.
  bool vectorized = false;
};

struct ScoredPoint {
  std::vector<double> x;
  std::vector<double> values;
  std::vector<double> constraints = {};
  bool feasible = true;
};

struct MinimizeResult {
  /// The undominated feasible points, sorted by the first objective. With one objective it holds the best point alone.
  /// If no point was feasible, it holds the one with the least violation. It is empty only if the search was
  /// interrupted before any point had finite values.
  std::vector<ScoredPoint> front;
  std::size_t evaluations = 0;
  Stop stopped_by = Stop::evaluations;
};

/// Is called on the calling thread after each batch. Returning false ends the search, with `Stop::interrupted`.
using Callback = std::function<bool(const MinimizeResult& so_far)>;

/// Searches the box for the objective's minimum, or for the Pareto front of several. A coordinate of the kind
/// FLOCKFIT_INTEGER is given whole numbers only. Throws std::invalid_argument if the objective fails at every point.
[[nodiscard]] MinimizeResult minimize(const Objective& objective, const sdk::Box& box, const MinimizeSpec& spec = {},
                                      const Runtime& runtime = {}, const Callback& callback = {});

/// The search of `minimize` with an ask-and-tell interface, for a caller who evaluates the points:
///
///   for (auto points = minimizer.ask(); !points.empty(); points = minimizer.ask()) minimizer.tell(values_at(points));
///
/// The optimizers run on a background thread, but only while the constructor or `tell` waits for them, and those two
/// rethrow their errors. Use a minimizer from one thread at a time. It may be destroyed before the search has ended.
class Minimizer {
 public:
  explicit Minimizer(const sdk::Box& box, const MinimizeSpec& spec = {}, std::size_t objectives = 1,
                     std::size_t constraints = 0, const Runtime& runtime = {});
  Minimizer(Minimizer&& other) noexcept;
  Minimizer& operator=(Minimizer&& other) noexcept;
  ~Minimizer();

  /// The batch that waits for its values, one point after another. It is empty once the search has ended.
  [[nodiscard]] std::vector<double> ask() const;

  /// Takes the objectives and then the constraints of each point of that batch in turn.
  void tell(std::span<const double> values);

  /// The best points so far. Until the search has ended, `stopped_by` is `Stop::interrupted`.
  [[nodiscard]] MinimizeResult result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace library
}  // namespace flockfit
