#pragma once

#include <cstdint>
#include <string>

#include "base/error.hpp"
#include "model/design.hpp"
#include "model/held_out.hpp"
#include "model/term.hpp"

namespace flockfit::model {

/// A system cannot be solved to working precision. Another candidate's may be.
class Unsolvable : public Failure {
 public:
  using Failure::Failure;
};

/// The default of model.exact_rows.
inline constexpr std::size_t usual_exact_rows = 15000;

[[nodiscard]] inline std::size_t most_exact_rows(const ModelOptions& options) {
  return options.exact_rows > 0 ? options.exact_rows : usual_exact_rows;
}

struct Trained {
  Term term;
  /// The term's predictions of y for the training samples.
  Matrix fitted;
  HeldOut held_out;
  Notes warnings;

  /// A sentence for the user. Empty if the model is exact.
  [[nodiscard]] std::string describe_approximation() const;
};

/// Trains on every sample: exactly within model.exact_rows and the memory budget, and otherwise approximately. After an
/// interrupt, a large table gets a quick low-rank model. Throws Unsolvable unless the term satisfies its
/// equations.
///
/// `held_out` is for the `wanted` rows, which ascend, and costs time cubic in their number unless they are in time
/// order. It lacks those that no fold holds out in time order. An approximated model lacks those outside its hold-out:
/// one fold in time order, and otherwise at most a third of the table.
[[nodiscard]] Trained train(const Design& design, const Candidate& candidate, const data::Samples& samples,
                            const data::Validation& validation, const Indices& wanted, std::uint64_t seed);

/// About the most memory that `train` takes.
[[nodiscard]] double training_bytes(const ModelOptions& options, const data::Samples& samples);

/// Always exact, and gives only the term, which it does not verify.
[[nodiscard]] Term train_exactly(const Design& design, const Candidate& candidate, const data::Samples& samples);

/// All of the term but alpha and the bias, with every sample as a centre.
[[nodiscard]] Term untrained(const Design& design, const Candidate& candidate, const data::Samples& samples);

/// The columns of `x` that the candidate keeps, as its term takes them.
[[nodiscard]] Matrix kept_columns(const Design& design, const Candidate& candidate, const Matrix& x);

/// Throws Unsolvable unless y = fitted + alpha / (gamma weight), where `fitted` is f at the term's centres.
void verify_equations(const Term& term, const Matrix& y, const Matrix& fitted, const Vector& weights = {});

/// Throws Unsolvable, or a plain Failure if the cause is a kernel that returns NaN.
[[noreturn]] void refuse_unsolvable(const Term& term);

}  // namespace flockfit::model
