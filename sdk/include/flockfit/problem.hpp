// A problem is a class with a box and an objective to minimize:
//
//   explicit Mine(const ProblemTask& task);
//   Box box() const;
//   double evaluate(Coordinates x) const;    // NaN or infinity marks a failure
//
// For several objectives or for constraints, in place of that `evaluate`:
//
//   std::size_t objectives() const;     // 1 without it
//   std::size_t constraints() const;    // 0 without it; each holds where its value is at most 0
//   void evaluate(Coordinates x, std::span<double> values) const;    // the objectives, then the constraints
//
// It may also have:
//
//   void differentiate(Coordinates x, std::span<double> gradient) const;    // of the first objective; begins as zeros
//   double optimum() const;                         // the lowest feasible value that is known
//   std::vector<double> front() const;              // the objectives of points on the Pareto front, point by point
//   std::vector<double> reference_point() const;    // the corner up to which hypervolumes are taken
//   std::string warning() const;                    // what a reader of the results must know; empty if nothing
//   static std::vector<SuiteMember> suite();        // the values of its option `function`
//   static constexpr bool reads_data = true;        // its option `data` is a path, relative to the pipeline file
//
// All but the constructor may run on many threads at once, and their spans are valid only during the call. A point's
// values must depend on that point alone, or a run cannot be repeated or resumed.
#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <flockfit/box.hpp>
#include <flockfit/plugin.hpp>
#include <flockfit/random.hpp>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace flockfit::sdk {

/// What the host tells a new problem. It is valid only while the problem's constructor runs, and so are its `options`
/// and its `random` stream. Copy the values that are needed later.
class ProblemTask {
 public:
  explicit ProblemTask(const flockfit_problem_task& task) : options(*task.settings), task_(task) {}

  const Options options;

  /// For drawing shifts and rotations. The pipeline's seed determines it. Each call continues the same stream.
  [[nodiscard]] Random random() const { return Random(*task_.random); }

  /// The pipeline's `problem.dimensions`, or `preset` if it gives none.
  [[nodiscard]] std::size_t dimensions(std::size_t preset) const {
    return task_.dimensions > 0 ? task_.dimensions : preset;
  }

 private:
  const flockfit_problem_task task_;
};

/// One problem of a suite, which is a plugin that holds several.
struct SuiteMember {
  /// The value of the option `function` that selects it.
  std::string name;
  /// The numbers of dimensions that it allows. Empty: any.
  std::vector<std::size_t> dimensions = {};
};

/// `plugin bench` runs every test function. One must be cheap, and have a single objective whose minimum is 0 in any
/// number of dimensions from 2.
enum class Purpose { application, test_function };

/// Implements the C ABI for a problem's class. Plugins call `problem`, below, and need not use this.
template <class Problem, Purpose purpose>
class ProblemAdapter {
 public:
  static flockfit_status create(const flockfit_problem_task* task, void** instance, const flockfit_writer* error) {
    return guarded(error, [&] { *instance = new ProblemAdapter(copy_of(task)); });
  }

  static void destroy(void* instance) { delete static_cast<ProblemAdapter*>(instance); }

  static const flockfit_box* box(const void* instance) { return &of(instance).box_view_; }

  static std::size_t objectives(const void* instance) { return of(instance).objectives_; }

  static flockfit_status evaluate(const void* instance, const double* points, std::size_t count, double* values,
                                  const flockfit_writer* error) {
    const ProblemAdapter& self = of(instance);
    return guarded(error, [&] {
      if (self.constraints_.count == 0) return self.evaluate_all(points, count, values);
      std::vector<double> all(self.objectives_ + self.constraints_.count);
      for (std::size_t i = 0; i < count; ++i) {
        self.evaluate_all(self.row(points, i).data(), 1, all.data());
        std::copy_n(all.begin(), self.objectives_, values + i * self.objectives_);
      }
    });
  }

  static const void* extension(const void* instance, const char* name) {
    const std::string_view wanted = name;
    if (has_constraints && wanted == FLOCKFIT_PROBLEM_CONSTRAINTS) {
      return instance != nullptr ? &of(instance).constraints_ : &no_constraints;
    }
    if (has_solution && wanted == FLOCKFIT_PROBLEM_SOLUTION) {
      return instance != nullptr ? &of(instance).solution_ : &no_solution;
    }
    if constexpr (requires { Problem::suite(); }) {
      static constexpr flockfit_problem_suite suite{sizeof(flockfit_problem_suite), "function", member};
      if (wanted == FLOCKFIT_PROBLEM_SUITE) return &suite;
    }
    if constexpr (requires { &Problem::differentiate; }) {
      static constexpr flockfit_problem_gradient gradient{sizeof(flockfit_problem_gradient), differentiate};
      if (wanted == FLOCKFIT_PROBLEM_GRADIENT) return &gradient;
    }
    if constexpr (requires { &Problem::warning; }) {
      static constexpr flockfit_problem_warning warning{sizeof(flockfit_problem_warning), write_warning};
      if (wanted == FLOCKFIT_PROBLEM_WARNING) return &warning;
    }
    static constexpr flockfit_marker marker{sizeof(flockfit_marker)};
    if constexpr (requires { Problem::reads_data; }) {
      if (Problem::reads_data && wanted == FLOCKFIT_PROBLEM_READS_DATA) return &marker;
    }
    return purpose == Purpose::test_function && wanted == FLOCKFIT_PROBLEM_TEST_FUNCTION ? &marker : nullptr;
  }

 private:
  static constexpr bool has_objectives = requires { &Problem::objectives; };
  static constexpr bool has_constraints = requires { &Problem::constraints; };
  static constexpr bool has_optimum = requires { &Problem::optimum; };
  static constexpr bool has_front = requires { &Problem::front; };
  static constexpr bool has_reference_point = requires { &Problem::reference_point; };
  static constexpr bool has_solution = has_optimum || has_front || has_reference_point;

  // The ABI's `box` and `objectives` cannot report an exception, so the class is asked here, where `create` can.
  explicit ProblemAdapter(const flockfit_problem_task& task)
      : problem_(ProblemTask(task)), box_(problem_.box()), box_view_(box_.view()) {
    if constexpr (has_objectives) objectives_ = problem_.objectives();
    if constexpr (has_constraints) constraints_.count = problem_.constraints();
    if (constraints_.count > 0 && task.takes_constraints == 0) {
      throw BadInput("it has constraints, which need a flockfit later than 0.1.0");
    }
    if constexpr (has_optimum) solution_.optimum = problem_.optimum();
    if constexpr (has_front) front_ = problem_.front();
    if constexpr (has_reference_point) reference_point_ = problem_.reference_point();
    if (objectives_ == 0) return;
    if (front_.size() % objectives_ != 0 || (!reference_point_.empty() && reference_point_.size() != objectives_)) {
      throw std::logic_error("its reference point, and each point of its front, must have a value for each objective");
    }
    solution_.front = front_.data();
    solution_.front_count = front_.size() / objectives_;
    if (!reference_point_.empty()) solution_.reference_point = reference_point_.data();
  }

  void evaluate_all(const double* points, std::size_t count, double* values) const {
    const std::size_t width = objectives_ + constraints_.count;
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (has_objectives || has_constraints) {
        problem_.evaluate(row(points, i), std::span(values + i * width, width));
      } else {
        values[i] = problem_.evaluate(row(points, i));
      }
    }
  }

  static flockfit_status evaluate_with_constraints(const void* instance, const double* points, std::size_t count,
                                                   double* values, const flockfit_writer* error) {
    return guarded(error, [&] { of(instance).evaluate_all(points, count, values); });
  }

  static const flockfit_suite_member* member(std::size_t index) {
    static const std::vector<SuiteMember> members = Problem::suite();
    static const std::vector<flockfit_suite_member> views = [] {
      std::vector<flockfit_suite_member> all(members.size());
      std::ranges::transform(members, all.begin(), [](const SuiteMember& one) -> flockfit_suite_member {
        return {sizeof(flockfit_suite_member), one.name.c_str(), one.dimensions.data(), one.dimensions.size()};
      });
      return all;
    }();
    return index < views.size() ? &views[index] : nullptr;
  }

  static const ProblemAdapter& of(const void* instance) { return *static_cast<const ProblemAdapter*>(instance); }

  static flockfit_status differentiate(const void* instance, const double* points, std::size_t count, double* gradients,
                                       const flockfit_writer* error) {
    const ProblemAdapter& self = of(instance);
    std::fill_n(gradients, count * self.box_.dimensions(), 0.0);
    return guarded(error, [&] {
      for (std::size_t i = 0; i < count; ++i) self.problem_.differentiate(self.row(points, i), self.row(gradients, i));
    });
  }

  static flockfit_status write_warning(const void* instance, const flockfit_writer* text,
                                       const flockfit_writer* error) {
    return guarded(error, [&] { require_whole(text).append(text->context, of(instance).problem_.warning().c_str()); });
  }

  template <class Number>
  [[nodiscard]] std::span<Number> row(Number* rows, std::size_t index) const {
    return {rows + index * box_.dimensions(), box_.dimensions()};
  }

  static constexpr flockfit_problem_constraints no_constraints{sizeof(flockfit_problem_constraints), 0,
                                                               evaluate_with_constraints};
  static constexpr flockfit_problem_solution no_solution{sizeof(flockfit_problem_solution),
                                                         std::numeric_limits<double>::quiet_NaN(), nullptr, 0, nullptr};

  const Problem problem_;
  const Box box_;
  const flockfit_box box_view_;
  std::size_t objectives_ = 1;
  flockfit_problem_constraints constraints_ = no_constraints;
  flockfit_problem_solution solution_ = no_solution;
  std::vector<double> front_;
  std::vector<double> reference_point_;
};

/// Makes a plugin of a problem's class, for FLOCKFIT_PLUGIN.
template <class Problem, Purpose purpose = Purpose::application>
Plugin problem(About about) {
  using Adapter = ProblemAdapter<Problem, purpose>;
  static constexpr flockfit_problem functions{sizeof(flockfit_problem), Adapter::create,
                                              Adapter::destroy,         Adapter::box,
                                              Adapter::objectives,      Adapter::evaluate};
  return {std::move(about), FLOCKFIT_PROBLEM, &functions, Adapter::extension};
}

}  // namespace flockfit::sdk
