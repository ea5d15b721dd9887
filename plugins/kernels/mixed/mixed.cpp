#include <algorithm>
#include <cmath>
#include <flockfit/kernel_part.hpp>
#include <flockfit/simd.hpp>
#include <memory>
#include <sstream>

using namespace flockfit::sdk;

namespace {

/// A part, whose weight is the parameter at `first`. The part's own parameters follow it.
struct Summand {
  KernelPart kernel;
  std::size_t first;

  [[nodiscard]] double weight(Values values) const { return values[first][0]; }
  [[nodiscard]] Values own(Values values) const { return values + first + 1; }
};

/// K(x, x) for a typical row, at the part's starting values.
double typical_entry(const KernelPart& part, const KernelTask& task) {
  const std::vector<double> cells(task.columns, task.spread);
  const Rows row{{sizeof(flockfit_rows), cells.data(), 1, cells.size(), 1}};
  std::vector<std::vector<double>> starts;
  std::vector<const double*> values;
  values.reserve(part.parameters.size());
  for (const Parameter& parameter : part.parameters) {
    values.push_back(starts.emplace_back(task.columns + 1, parameter.start).data());
  }
  double entry = 0;
  part.fill(values.data(), row, row, {&entry, 1});
  return std::isfinite(entry) && entry > 0 ? entry : 1;
}

/// Calls work(first, slice, scratch) for slices of `b` that are short enough for a scratch tile to stay in the cache.
template <class Work>
void for_each_slice(const Rows& a, const Rows& b, Work work) {
  constexpr std::size_t width = 96;
  const std::size_t packs = (a.count + simd::lanes - 1) / simd::lanes;
  const auto memory = std::make_unique_for_overwrite<simd::Pack[]>(packs * std::min(width, b.count));
  const Tile scratch{reinterpret_cast<double*>(memory.get()), packs * simd::lanes};
  for (std::size_t first = 0; first < b.count; first += width) work(first, b.slice(first, width), scratch);
}

/// sum = weight * entries, or with `adding`, sum += weight * entries.
void accumulate(double* sum, bool adding, double weight, const double* entries, std::size_t count) {
  for (std::size_t i = 0; i < count; i += simd::lanes) {
    const simd::Pack before = adding ? simd::load(sum + i, count - i) : simd::Pack{};
    simd::store(sum + i, before + weight * simd::load(entries + i, count - i), count - i);
  }
}

class Mixed {
 public:
  explicit Mixed(const KernelTask& task) {
    const std::vector<std::string> names = task.options.list("parts");
    if (names.empty()) throw BadInput("its list of parts is empty");
    for (const std::string& name : names) {
      if (std::count(names.begin(), names.end(), name) > 1) {
        throw BadInput("the part '" + name + "' is listed twice; give each a label of its own");
      }
      add({task, name}, task);
    }
  }

  std::vector<Parameter> parameters;

  [[nodiscard]] bool offers(std::string_view extension) const {
    return extension == FLOCKFIT_KERNEL_FORMULA || std::all_of(parts_.begin(), parts_.end(), [&](const Summand& part) {
             return part.kernel.offers(extension);
           });
  }

  void fill(Values values, const Rows& a, const Rows& b, Tile tile) const {
    for_each_slice(a, b, [&](std::size_t first, const Rows& slice, Tile scratch) {
      for (const Summand& part : parts_) {
        part.kernel.fill(part.own(values), a, slice, scratch);
        for (std::size_t j = 0; j < slice.count; ++j) {
          accumulate(tile.column(first + j), &part != &parts_.front(), part.weight(values), scratch.column(j), a.count);
        }
      }
    });
  }

  void from_distances(Values values, const double* squared_distances, std::size_t count, double* entries) const {
    constexpr std::size_t chunk = 1024;
    std::array<double, chunk> distances;
    std::array<double, chunk> scratch;
    for (std::size_t first = 0; first < count; first += chunk) {
      const std::size_t size = std::min(chunk, count - first);
      std::copy_n(squared_distances + first, size, distances.begin());
      for (const Summand& part : parts_) {
        part.kernel.from_distances(part.own(values), distances.data(), size, scratch.data());
        accumulate(entries + first, &part != &parts_.front(), part.weight(values), scratch.data(), size);
      }
    }
  }

  void contract(Values values, const Rows& a, const Rows& b, Weights weights, Sums sums) const {
    for_each_slice(a, b, [&](std::size_t first, const Rows& slice, Tile scratch) {
      for (const Summand& part : parts_) {
        // The derivative by the weight is the part itself. The scratch tile then takes the weights for the part.
        part.kernel.fill(part.own(values), a, slice, scratch);
        simd::Pack by_weight{};
        for (std::size_t j = 0; j < slice.count; ++j) {
          simd::Pack column{};
          for (std::size_t i = 0; i < a.count; i += simd::lanes) {
            const simd::Pack given = simd::load(&weights(i, first + j), a.count - i);
            column += given * simd::load(&scratch(i, j), a.count - i);
            simd::store(&scratch(i, j), given * part.weight(values));
          }
          by_weight += column;
        }
        sums[part.first][0] += simd::sum(by_weight);
        part.kernel.contract(part.own(values), a, slice, {scratch.values, scratch.stride}, sums + part.first + 1);
      }
    });
  }

  [[nodiscard]] std::size_t dimensions(Values values, std::size_t columns) const {
    std::size_t count = 0;
    for (const Summand& part : parts_) count += part.kernel.dimensions(part.own(values), columns);
    return count;
  }

  void map(Values values, const Rows& rows, Tile mapped) const {
    for (const Summand& part : parts_) {
      part.kernel.map(part.own(values), rows, mapped);
      const std::size_t count = part.kernel.dimensions(part.own(values), rows.columns);
      for (std::size_t k = 0; k < count; ++k) {
        accumulate(mapped.column(k), false, std::sqrt(part.weight(values)), mapped.column(k), rows.count);
      }
      mapped = mapped.from_column(count);
    }
  }

  [[nodiscard]] std::string formula(Values values, std::size_t columns) const {
    std::string sum;
    std::string details;
    for (const Summand& part : parts_) {
      const std::string& name = part.kernel.name;
      sum.append(sum.empty() ? "" : " + ").append(name).append(".weight * ").append(name);
      if (!part.kernel.offers(FLOCKFIT_KERNEL_FORMULA)) continue;
      std::istringstream lines(part.kernel.formula(part.own(values), columns));
      std::string lead = "\n" + name + ": ";
      for (std::string line; std::getline(lines, line); lead = "\n  ") details += lead + line;
    }
    return sum + details;
  }

  [[nodiscard]] std::string c_source(Values values, std::size_t columns, const std::string& name) const {
    std::string helpers;
    std::string sum;
    for (const Summand& part : parts_) {
      const std::string helper = name + "_part" + std::to_string(&part - parts_.data() + 1);
      helpers += part.kernel.c_source(part.own(values), columns, helper) + "\n";
      sum += (sum.empty() ? "" : " + ") + literal(part.weight(values)) + " * " + helper + "(x, z)";
    }
    return helpers + c_function(name, "  return " + sum + ";\n");
  }

 private:
  /// Gamma already scales the whole sum, so the first weight is fixed unless the user gives it a range. The others
  /// start as corrections, where their parts are a tenth as large as the first.
  void add(KernelPart kernel, const KernelTask& task) {
    const bool leading = parts_.empty();
    const double even = leading ? 1 : typical_entry(parts_[0].kernel, task) / typical_entry(kernel, task);
    parts_.push_back({std::move(kernel), parameters.size()});
    const KernelPart& part = parts_.back().kernel;
    parameters.push_back({.name = part.name + ".weight",
                          .low = leading ? 1 : 1e-6 * even,
                          .high = leading ? 1 : 1e3 * even,
                          .start = leading ? 1 : even / 10,
                          .minimum = 0});
    for (Parameter parameter : part.parameters) {
      parameter.name = part.name + "." + parameter.name;
      parameters.push_back(parameter);
    }
  }

  std::vector<Summand> parts_;
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<Mixed>({
    .name = "mixed",
    .summary = "A weighted sum of other kernels, with the parameters PART.weight, PART.sigma and so on",
    .options = {list("parts", "rbf,polynomial", "The kernels to add, by name or label")},
}))
