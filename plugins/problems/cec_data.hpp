// The shifts, matrices and permutations of a CEC function: read from the organizers' files, or drawn at random.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <flockfit/plugin.hpp>
#include <fstream>
#include <numeric>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "cec_definition.hpp"
#include "placement.hpp"

namespace flockfit::problems::cec {

class DataFile {
 public:
  explicit DataFile(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(path_, unreadable)) refuse("is missing");
    std::ifstream file(path_);
    if (!file) refuse("cannot be read");
    std::size_t number = 0;
    for (std::string line; std::getline(file, line);) {
      if (std::vector<double> numbers = numbers_in(line, ++number); !numbers.empty())
        lines_.push_back(std::move(numbers));
    }
  }

  /// The first `size` numbers of each of the first `count` lines.
  [[nodiscard]] std::vector<std::vector<double>> line_starts(std::size_t count, std::size_t size) const {
    if (lines_.size() < count) refuse(text_of("is too short: it has ", lines_.size(), " of ", count, " lines"));
    std::vector<std::vector<double>> starts(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::vector<double>& line : starts) {
      if (line.size() < size) refuse(text_of("is too short: a line has ", line.size(), " of ", size, " numbers"));
      line.resize(size);
    }
    return starts;
  }

  /// All numbers. They must make at least `count` whole blocks of `size`, since a lost number moves all later ones.
  [[nodiscard]] std::vector<double> blocks(std::size_t count, std::size_t size) const {
    std::vector<double> numbers;
    for (const std::vector<double>& line : lines_) numbers.insert(numbers.end(), line.begin(), line.end());
    if (numbers.size() < count * size) {
      refuse(text_of("is too short: it has ", numbers.size(), " of ", count * size, " numbers"));
    }
    if (numbers.size() % size != 0) {
      refuse(text_of("is damaged: it has ", numbers.size(), " numbers, which is not a multiple of ", size));
    }
    return numbers;
  }

  [[noreturn]] void refuse(const std::string& complaint) const {
    throw sdk::BadInput(text_of(path_.string(), " ", complaint, ". Copy it from the organizers' folder input_data."));
  }

 private:
  [[nodiscard]] std::vector<double> numbers_in(const std::string& line, std::size_t line_number) const {
    std::vector<double> numbers;
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      double& number = numbers.emplace_back();
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
      if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(number)) {
        refuse(text_of("is damaged: item ", numbers.size(), " of line ", line_number, " is not a number"));
      }
    }
    return numbers;
  }

  std::filesystem::path path_;
  /// The numbers of each line that has any.
  std::vector<std::vector<double>> lines_;
};

/// For each component in turn, the rows of its matrix in the order that it uses them, counted from 1.
inline std::vector<double> read_permutations(const DataFile& file, std::size_t count, std::size_t dimensions) {
  std::vector<double> all = file.blocks(count, dimensions);
  std::vector<double> rows(dimensions);
  std::iota(rows.begin(), rows.end(), 1.0);
  for (std::size_t k = 0; k < count; ++k) {
    if (!std::ranges::is_permutation(Coordinates(all).subspan(k * dimensions, dimensions), rows)) {
      file.refuse(text_of("is damaged: permutation ", k + 1, " does not hold each number from 1 to ", dimensions));
    }
  }
  return all;
}

/// One for each component. A hybrid's permutation is applied to its matrix's rows here, and so costs nothing later.
inline std::vector<Placement> read_placements(const Suite& suite, std::size_t number, std::size_t dimensions,
                                              const std::filesystem::path& folder) {
  std::error_code unreadable;
  if (!std::filesystem::is_directory(folder, unreadable)) {
    throw sdk::BadInput(
        text_of("its option data is ", folder, ", which is not a folder. Name the organizers' input_data."));
  }
  if (std::filesystem::exists(folder / suite.foreign_file, unreadable)) {
    throw sdk::BadInput(text_of(folder.string(), " holds ", suite.foreign_file,
                                ", so it is another year's data. Name the folder of ", suite.title, "."));
  }
  const Function& function = suite.functions[number - 1];
  const std::size_t count = function.components.size();
  const std::string ending = text_of(number, "_D", dimensions, ".txt");
  const auto shifts = DataFile(folder / text_of("shift_data_", number, ".txt")).line_starts(count, dimensions);
  const auto entries = DataFile(folder / text_of("M_", ending)).blocks(count, dimensions * dimensions);
  std::vector<double> rows;
  if (function.has_hybrids())
    rows = read_permutations(DataFile(folder / text_of("shuffle_data_", ending)), count, dimensions);

  std::vector<Placement> placements;
  for (std::size_t k = 0; k < count; ++k) {
    Columns matrix(dimensions, std::vector<double>(dimensions));
    for (std::size_t i = 0; i < dimensions; ++i) {
      const std::size_t row = rows.empty() ? i : static_cast<std::size_t>(rows[k * dimensions + i]) - 1;
      for (std::size_t j = 0; j < dimensions; ++j) matrix[j][i] = entries[(k * dimensions + row) * dimensions + j];
    }
    placements.push_back({shifts[k], std::move(matrix)});
  }
  return placements;
}

/// Hybrids need no permutation here, since a random rotation with its rows permuted is just another one.
inline std::vector<Placement> draw_placements(const Function& function, std::size_t dimensions, sdk::Random random) {
  std::vector<Placement> placements(function.components.size());
  for (Placement& placement : placements) {
    placement.shift = random_shift(dimensions, bound, random);
    placement.matrix = random_rotation(dimensions, random);
  }
  return placements;
}

}  // namespace flockfit::problems::cec
