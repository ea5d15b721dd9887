#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit::search {

/// The processes of one job. All run the same study and make the same choices; they only divide the costly work.
/// Use it from the main thread.
class Cluster {
 public:
  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// Every rank calls it, and gets what each of them gave.
  [[nodiscard]] virtual std::vector<std::string> share_bytes(std::string_view mine) = 0;

  /// The same for numbers.
  [[nodiscard]] std::vector<std::vector<double>> share(std::span<const double> mine);

  /// Every rank calls it last.
  virtual void leave() = 0;

  /// Ends every rank.
  virtual void abort(int status) = 0;

 protected:
  ~Cluster() = default;
};

}  // namespace flockfit::search
