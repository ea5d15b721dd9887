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
#include <vector>

namespace flockfit {
inline namespace library {

/// What a call may use. No result depends on the number of threads.
struct Runtime {
  /// The calling thread is one of them. 0 means every core that the process may use.
  std::size_t threads = 0;
  /// On request a search ends, and the call returns the best that it has found.
  std::stop_token stop;
  Progress* progress = nullptr;
  /// Searched for plugins before FLOCKFIT_PLUGIN_PATH and the installed ones.
  std::vector<std::filesystem::path> plugin_folders;
  /// Plugins that the calling process defines, such as `sdk::optimizer<mine>({.name = "mine"}).descriptor()`. They
  /// hide any files of the same names, and must outlive the call and its results.
  std::vector<const flockfit_descriptor*> plugins = {};
};

/// For each feature that is a category, by its name: the levels. Its cell in a row is then a position among them.
using Levels = std::map<std::string, std::vector<std::string>>;

/// Training rows. They are read during the call only.
struct Samples {
  /// One row after another, with NaN for a missing value.
  std::span<const double> x;
  std::span<const double> y;
  /// Empty: x1, x2 and so on.
  std::vector<std::string> feature_names;
  std::string target_name = "y";
  /// Empty, or a number for each row. Rows with equal numbers are held out together.
  std::span<const std::size_t> groups;
  /// If so, the oldest row comes first, and a row is validated only by models of earlier rows. Unset: true if the rows
  /// drift as a time series does.
  std::optional<bool> in_time_order;
  Levels levels;
  /// In place of `y`: each row's class.
  std::span<const std::string> labels;
  /// Empty, or how much each row's error counts. Only their ratios matter, and a row of weight 0 is left out.
  std::span<const double> weights;
};

/// Rows to predict, laid out as in `Samples`.
struct Rows {
  std::span<const double> x;
  /// Empty: the model's `columns()`. Otherwise any names, in any order, that include its `features()`.
  std::vector<std::string> feature_names;
  /// They are matched to those of training by their spelling.
  Levels levels;
};

struct Prediction {
  /// For numbers: each row's value, and with a level the ends of its interval.
  std::vector<double> values;
  std::vector<double> lower;
  std::vector<double> upper;
  /// For classes, which are positions in `Model::classes()`: each row's class, and with a level the set of those that
  /// it may have.
  std::vector<std::size_t> classes;
  std::vector<std::vector<std::size_t>> sets;
  /// One row after another, with a value for each class.
  std::vector<double> probabilities;
  /// Of empty columns, categories that training did not see, and rows far outside the training data.
  std::vector<std::string> warnings;
};

/// A trained model. Copies share it, and it is safe on many threads.
class Model {
 public:
  /// From the content of a model.json. The model must be of a table, not of a series.
  [[nodiscard]] static Model from_json(std::string_view text, const Runtime& runtime = {});
  [[nodiscard]] std::string to_json() const;

  /// The columns of training, without the target.
  [[nodiscard]] std::vector<std::string> columns() const;
  /// Those of them that the model kept.
  [[nodiscard]] std::vector<std::string> features() const;
  /// Empty if it predicts a number.
  [[nodiscard]] std::vector<std::string> classes() const;

  /// A number for each row. `x` holds one row of `columns()` after another.
  [[nodiscard]] std::vector<double> predict(std::span<const double> x, const Runtime& runtime = {}) const;

  /// Also takes categories, and gives classes. An interval or a set holds a new row's target with probability `level`.
  /// A stop request ends it with std::runtime_error.
  [[nodiscard]] Prediction predict_in_full(const Rows& rows, std::optional<double> level = {},
                                           const Runtime& runtime = {}) const;

  struct State;
  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

struct FrontModel {
  Model model;
  /// The value of the first objective.
  double score = 0;
};

struct FittedMember {
  Member member;
  /// Its factor in the ensemble's sum.
  double weight = 0;
  /// Its own RMSE, or share of wrong classes, on held-out rows.
  double error = 0;
};

struct FitResult {
  Model model;
  /// With "feature-count" among the objectives: the best model of each size, the smallest first.
  std::vector<FrontModel> front;
  /// What was asked, with every default filled in. It repeats the fit.
  FitSpec spec;
  /// Empty unless the model is an ensemble. The kernel and parameters are then of the member with the most weight.
  std::vector<FittedMember> members;
  std::string kernel;
  std::map<std::string, double> parameters;
  /// Each kept feature's share of the variation in the predictions.
  std::map<std::string, double> importance;
  /// The RMSE, or the share of wrong classes, of rows that had no part in the search. NaN if there were too few rows,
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
  /// Writes the point's `count` objectives, and then its constraints.
  std::function<void(std::span<const double> point, std::span<double> values)> evaluate;
  std::size_t count = 1;
  /// Unless it is, only the calling thread evaluates it.
  bool thread_safe = false;
  /// Each holds where its value is at most 0.
  std::size_t constraints = 0;
  /// If so, `evaluate` is given a whole batch, one point after another, and writes the values of each in turn.
  bool vectorized = false;
};

struct ScoredPoint {
  std::vector<double> x;
  std::vector<double> values;
  std::vector<double> constraints = {};
  bool feasible = true;
};

struct MinimizeResult {
  /// The undominated feasible points, by rising first value. With one objective it holds the best point alone. If no
  /// point was feasible, it holds the one that broke the constraints least.
  std::vector<ScoredPoint> front;
  std::size_t evaluations = 0;
  Stop stopped_by = Stop::evaluations;
};

/// Is called on the calling thread after each batch. Returning false ends the search, with `Stop::interrupted`.
using Callback = std::function<bool(const MinimizeResult& so_far)>;

/// A coordinate of the kind FLOCKFIT_INTEGER is given whole numbers only.
[[nodiscard]] MinimizeResult minimize(const Objective& objective, const sdk::Box& box, const MinimizeSpec& spec = {},
                                      const Runtime& runtime = {}, const Callback& callback = {});

/// The search that `minimize` makes, for a caller who keeps the loop:
///
///   for (auto points = minimizer.ask(); !points.empty(); points = minimizer.ask()) minimizer.tell(values_at(points));
///
/// The optimizers run on a thread of its own, and only while the constructor or `tell` waits for them. Their errors
/// are thrown from there.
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

  /// The best so far. Until the search has ended, it is marked `Stop::interrupted`.
  [[nodiscard]] MinimizeResult result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace library
}  // namespace flockfit
