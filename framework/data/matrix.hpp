#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

namespace flockfit {

/// A sample in each row.
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
/// Positions of rows or columns, from 0.
using Indices = std::vector<std::size_t>;

}  // namespace flockfit
