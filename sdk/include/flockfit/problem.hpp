// A problem is a class with a box and something to lower:
//
//   explicit Mine(const ProblemTask& task);
//   Box box() const;
//   double evaluate(Coordinates x) const;    // NaN or infinity marks a failure
//
// For several objectives, in place of that `evaluate`:
//
//   std::size_t objectives() const;
//   void evaluate(Coordinates x, std::span<double> values) const;
//
// It may also have:
//
//   void differentiate(Coordinates x, std::span<double> gradient) const;    // of the first objective; begins as zeros
//   std::string warning() const;                // what a reader of the results must know; empty if nothing
//   static constexpr bool reads_data = true;    // its option `data` is a path, relative to the pipeline file
//
// All but the constructor may run on many threads at once.
#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <flockfit/box.hpp>
#include <flockfit/plugin.hpp>
#include <flockfit/random.hpp>
#include <span>
#include <string_view>
#include <utility>

namespace flockfit::sdk {

/// Valid while the problem's constructor runs. Copy what is needed later.
class ProblemTask {
 public:
  explicit ProblemTask(const flockfit_problem_task& task) : options(*task.settings), task_(task) {}

  const Options options;

  /// For shifts and rotations. It follows the pipeline's seed.
  [[nodiscard]] Random random() const { return Random(*task_.random); }

  /// The pipeline's `problem.dimensions`, or `preset` if it gives none.
  [[nodiscard]] std::size_t dimensions(std::size_t preset) const {
    return task_.dimensions > 0 ? task_.dimensions : preset;
  }

 private:
  const flockfit_problem_task task_;
};

/// `plugin bench` runs the test functions: cheap, with one objective, and a least value of 0 in any dimension from 2.
enum class Purpose { application, test_function };

/// Presents a problem's class to the host.
template <class Problem, Purpose purpose>
class ProblemAdapter {
 public:
  static flockfit_status create(const flockfit_problem_task* task, void** instance, const flockfit_writer* error) {
    return guarded(error, [&] { *instance = new ProblemAdapter(ProblemTask(copy_of(task))); });
  }

  static void destroy(void* instance) { delete static_cast<ProblemAdapter*>(instance); }

  static const flockfit_box* box(const void* instance) { return &of(instance).box_view_; }

  static std::size_t objectives(const void* instance) { return of(instance).objectives_; }

  static flockfit_status evaluate(const void* instance, const double* points, std::size_t count, double* values,
                                  const flockfit_writer* error) {
    const ProblemAdapter& self = of(instance);
    return guarded(error, [&] {
      for (std::size_t i = 0; i < count; ++i) {
        if constexpr (several_objectives) {
          const std::size_t width = self.objectives_;
          self.problem_.evaluate(self.row(points, i), std::span(values + i * width, width));
        } else {
          values[i] = self.problem_.evaluate(self.row(points, i));
        }
      }
    });
  }

  static const void* extension(const void* /*instance*/, const char* name) {
    const std::string_view wanted = name;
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
  static constexpr bool several_objectives = requires { &Problem::objectives; };

  // The ABI's `box` and `objectives` cannot report an exception, so the class is asked here, where `create` can.
  explicit ProblemAdapter(const ProblemTask& task) : problem_(task), box_(problem_.box()), box_view_(box_.view()) {
    if constexpr (several_objectives) objectives_ = problem_.objectives();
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

  const Problem problem_;
  const Box box_;
  const flockfit_box box_view_;
  std::size_t objectives_ = 1;
};

template <class Problem, Purpose purpose = Purpose::application>
Plugin problem(About about) {
  using Adapter = ProblemAdapter<Problem, purpose>;
  static constexpr flockfit_problem functions{sizeof(flockfit_problem), Adapter::create,
                                              Adapter::destroy,         Adapter::box,
                                              Adapter::objectives,      Adapter::evaluate};
  return {std::move(about), FLOCKFIT_PROBLEM, &functions, Adapter::extension};
}

}  // namespace flockfit::sdk
