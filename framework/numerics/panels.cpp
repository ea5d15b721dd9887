#include "numerics/panels.hpp"

#include <cstdint>

#include "numerics/simd.hpp"

namespace flockfit::numerics {

template <class Real>
void Panels<Real>::clear_above_diagonal(std::size_t index) {
  Real* column = panel(index) + index * panel_height * panel_height;
  for (std::size_t j = 0; j < height(index); ++j, column += panel_height) {
    for (std::size_t row = 0; row < j; row += lanes<Real>) {
      store(column + row, lanes_before<Real>(j - row) ? Vector<Real>{} : load(column + row));
    }
  }
}

template <class Real>
void Panels<Real>::clear_padding() {
  for (std::size_t index = 0; index < panel_count(); ++index) {
    Real* const own = panel(index);
    const std::size_t end = end_column(index);
    std::fill(own + end * panel_height, own + round_up(end, most_floats) * panel_height, Real{});
    const std::size_t used = height(index);
    if (used % most_floats == 0) continue;
    for (std::size_t column = first_column(index); column < end; ++column) {
      Real* const last = own + column * panel_height + used / most_floats * most_floats;
#pragma GCC unroll 8
      for (std::size_t row = 0; row < most_floats; row += lanes<Real>) store(last + row, Vector<Real>{});
    }
  }
}

template void Panels<float>::clear_above_diagonal(std::size_t);
template void Panels<double>::clear_above_diagonal(std::size_t);
template void Panels<std::uint32_t>::clear_padding();
template void Panels<float>::clear_padding();
template void Panels<double>::clear_padding();

}  // namespace flockfit::numerics
