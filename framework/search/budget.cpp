#include "search/budget.hpp"

#include <algorithm>
#include <numeric>

namespace flockfit::search {

Limits Budget::share(std::size_t parts, std::size_t whole) const {
  Limits share = limits_;
  share.evaluations = std::min(left(), std::max<std::size_t>(1, left() * parts / whole));
  // A step whose time is up gets a tiny limit, since 0 would mean no limit. It must still begin,
  // because MPI ranks have different clocks but have to take the same steps.
  constexpr double no_time = 1e-9;
  if (limits_.seconds > 0) {
    share.seconds = std::max(no_time, (limits_.seconds - reserved_seconds_ - watch_.seconds()) * parts / whole);
  }
  return share;
}

Limits Budget::turn(std::size_t index, std::size_t count) const {
  Limits turn = share(1, count - index);
  turn.evaluations = equal_part(left(), 0, count - index);
  turn.generations = equal_part(limits_.generations, index, count);
  return turn;
}

Budget Budget::reserving(std::size_t divisor) const {
  Budget rest = *this;
  rest.spend(equal_part(limits_.evaluations, 0, divisor));
  rest.reserved_seconds_ += limits_.seconds / static_cast<double>(divisor);
  return rest;
}

std::vector<std::size_t> Budget::split(std::span<const std::size_t> weights) const {
  std::vector<std::size_t> shares(weights.size());
  std::size_t weight_left = std::reduce(weights.begin(), weights.end());
  for (std::size_t k = 0, rest = left(); k < shares.size() && rest > 0;
       rest -= shares[k], weight_left -= weights[k++]) {
    const std::size_t later = shares.size() - 1 - k;
    rest = std::max(rest, later + 1);
    shares[k] = std::clamp<std::size_t>(rest * weights[k] / weight_left, 1, rest - later);
  }
  return shares;
}

}  // namespace flockfit::search
