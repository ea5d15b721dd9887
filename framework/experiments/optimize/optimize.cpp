#include "experiments/optimize/optimize.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/samples.hpp"
#include "experiments/optimize/setting_objective.hpp"
#include "search/minimize.hpp"
#include "search/pareto/archive.hpp"
#include "search/pareto/front_search.hpp"

namespace flockfit::experiments {
namespace {

/// Up to `count` members of a front, in its order. They are chosen by farthest-point sampling.
Indices spread_along(const search::History& history, const Indices& front, std::size_t count) {
  Matrix values(front.size(), history.objectives);
  for (std::size_t i = 0; i < front.size(); ++i) {
    std::ranges::copy(history.values_of(front[i]), values.row(i).begin());
  }
  for (auto column : values.colwise()) column /= std::max(column.maxCoeff() - column.minCoeff(), 1e-300);
  Vector gaps = Vector::Constant(values.rows(), HUGE_VAL);
  Indices chosen;
  for (Eigen::Index next = 0; chosen.size() < count && gaps[next] > 0; gaps.maxCoeff(&next)) {
    chosen.push_back(next);
    gaps = gaps.cwiseMin((values.rowwise() - values.row(next)).rowwise().squaredNorm());
  }
  std::ranges::sort(chosen);
  return data::picked(front, chosen);
}

class Optimization {
 public:
  Optimization(std::span<const model::Model> models, const OptimizeRequest& request, const host::Catalog& catalog)
      : request_(request), quantities_(models), objective_(quantities_, request), plan_(spec(), catalog, objective_) {}

  OptimizeResult run() {
    result_.notes = objective_.settings().notes();
    request_.propose > 0 ? propose() : find_best();
    Matrix settings(answers_.size(), quantities_.inputs.size());
    for (std::size_t i = 0; i < answers_.size(); ++i) settings.row(i) = objective_.settings().decode(answers_[i]);
    const Matrix all = quantities_.of(settings);
    for (Eigen::Index j = 0; j < settings.cols(); ++j) add(quantities_.inputs[j], settings.col(j));
    for (const ModelPart& part : quantities_.parts) add_predictions(part, all);
    add_sums(all);
    if (request_.propose > 0) result_.columns.push_back({{"expected improvement"}, improvements_});
    add_nearest_rows(settings);
    return std::move(result_);
  }

 private:
  [[nodiscard]] MinimizeSpec spec() const {
    MinimizeSpec filled = request_.search;
    filled.start.clear();
    if (filled.optimizer.empty() && objective_.count() == 1) filled.optimizer = "lshade";
    const std::size_t usual = std::min<std::size_t>(2000 * (1 + quantities_.inputs.size()), 30'000);
    filled.limits = search::with_budget(filled.limits, request_.propose > 0 ? usual / 4 : usual);
    return filled;
  }

  /// The real rows are scored first, so that no answer is worse than the best of them. The optimizer may then run.
  [[nodiscard]] search::History search_once(bool runs_optimizer = true) const {
    const search::Context context = search::Context{.seed = request_.search.seed}.repeat(answers_.size());
    search::Search running(objective_, context, {.keeps_all = false});
    const search::History& history = running.history();
    if (running.score("rows", objective_.starts()) && runs_optimizer) {
      objective_.count() > 1
          ? search::search_front(running, plan_.chain, plan_.spec.limits)
          : search::run_chain(running, plan_.chain, plan_.spec.limits, {history.copy_of_point(history.best)});
    }
    search::require_finite_score(history, "the model");
    return running.take_history();
  }

  void require_feasible(const search::History& history) const {
    if (history.violation(history.best) == 0) return;
    const std::vector<Linear>& constraints = objective_.settings().constraints();
    std::vector<std::string> broken;
    for (std::size_t k = 0; k < constraints.size(); ++k) {
      if (history.constraints_of(history.best)[k] > 0) broken.push_back("'" + constraints[k].text + "'");
    }
    throw InputError("no setting was found that {}. Loosen what is fixed, ranged or constrained{}.",
                     broken.empty() ? "is allowed and near the training rows" : "meets " + join(broken, " and "),
                     request_.extrapolate ? "" : ", or ask to extrapolate");
  }

  void find_best() {
    const search::History history = search_once();
    require_feasible(history);
    for (const std::size_t member : spread_along(history, search::undominated(history), request_.points)) {
      answers_.push_back(history.copy_of_point(member));
    }
  }

  void propose() {
    // A noisy best result is partly luck, so the value to beat is the best prediction at a real row.
    search::History history = search_once(false);
    if (history.violation(history.best) > 0) history = search_once();
    require_feasible(history);
    objective_.seek_improvement(history.score(history.best));
    while (answers_.size() < request_.propose) {
      history = search_once();
      if (!answers_.empty() && history.violation(history.best) > 0) {
        result_.notes.push_back("No further experiment was found that is allowed and differs enough from these.");
        return;
      }
      require_feasible(history);
      answers_.push_back(history.copy_of_point(history.best));
      improvements_.push_back(std::exp(-history.score(history.best)));
      objective_.believe(answers_.back());
    }
  }

  void add(data::Feature heading, const Vector& values) {
    result_.columns.push_back({std::move(heading), {values.begin(), values.end()}});
  }

  void add_predictions(const ModelPart& part, const Matrix& all) {
    const model::Model& model = *part.model;
    const std::string& target = model.schema.target;
    if (const std::vector<std::string>& classes = model.schema.classes; !classes.empty()) {
      const Indices decided = model.decide(all.middleCols(part.first_output, classes.size()));
      result_.columns.push_back({{target, classes}, {decided.begin(), decided.end()}});
      for (std::size_t j = part.first_output; j < part.first_output + classes.size(); ++j) {
        add({quantities_.names[j]}, all.col(j));
      }
      return;
    }
    const model::Bounded bounded =
        model.with_intervals(quantities_.columns_for(part, all), all.col(part.first_output), request_.level);
    add({target}, bounded.predicted);
    add({target + " lower"}, bounded.lower);
    add({target + " upper"}, bounded.upper);
    if (model.intervals.reach(request_.level)) return;
    result_.warnings.push_back(
        fmt::format("the model of '{}' has too few held-out rows for an interval of {}", target, request_.level));
  }

  void add_sums(const Matrix& all) {
    for (std::size_t k = 0; k < objective_.count(); ++k) {
      const Linear& goal = objective_.goals()[k];
      if (std::ranges::count(quantities_.names, goal.text) > 0) continue;
      const double sign = k < request_.maximize.size() ? -1 : 1;
      add({goal.text}, sign * ((all * goal.weights).array() + goal.constant));
    }
  }

  void add_nearest_rows(const Matrix& settings) {
    Vector distances = Vector::Zero(settings.rows());
    Indices nearest;
    for (Eigen::Index i = 0; i < settings.rows(); ++i) {
      nearest.push_back(objective_.supports().front().locate(settings.row(i)).nearest);
      for (const Support& support : objective_.supports()) {
        distances[i] = std::max(distances[i], support.locate(settings.row(i)).distance);
      }
    }
    add({"distance from data"}, (distances * 100).array().round() / 100);
    std::vector<data::Feature> headings = quantities_.inputs;
    for (const ModelPart& part : quantities_.parts) {
      headings.push_back({part.model->schema.target, part.model->schema.classes});
    }
    for (std::size_t j = 0; j < headings.size(); ++j) {
      headings[j].name.insert(0, "nearest ");
      add(headings[j], quantities_.real_rows(nearest, j));
    }
    if (const auto outside = (distances.array() > 1).count(); outside > 0) {
      result_.warnings.push_back(fmt::format(
          "the training rows do not support {} of {}. Such predictions and intervals are not to be trusted.", outside,
          counted(distances.size(), "answer")));
    } else if (distances[0] > 0.98 && !request_.extrapolate) {
      result_.notes.push_back("The first answer is at the edge of the data. Better settings may lie beyond it.");
    }
  }

  const OptimizeRequest& request_;
  Quantities quantities_;
  SettingObjective objective_;
  search::MinimizePlan plan_;
  std::vector<search::Point> answers_;
  std::vector<double> improvements_;
  OptimizeResult result_;
};

}  // namespace

OptimizeResult optimize(std::span<const model::Model> models, const OptimizeRequest& request,
                        const host::Catalog& catalog) {
  constexpr std::size_t most_proposals = 100;
  if (!(request.level > 0 && request.level < 1)) {
    throw InputError("the interval's level is {}, but must be between 0 and 1, such as 0.9", request.level);
  }
  if (request.points == 0) throw InputError("a front needs at least 1 point");
  if (request.propose > most_proposals) throw InputError("at most {} experiments can be proposed", most_proposals);
  return Optimization(models, request, catalog).run();
}

}  // namespace flockfit::experiments
