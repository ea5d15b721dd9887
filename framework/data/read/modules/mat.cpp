// MATLAB files of versions 4 to 7.3, through matio: real matrices and cell arrays, also as fields of a structure.
#include <matio.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>

#include <map>
#include <memory>
#include <set>

#include "base/error.hpp"
#include "data/read/container.hpp"
#include "data/read/limits.hpp"
#include "data/read/modules/mat_check.hpp"

namespace flockfit::data {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

std::size_t element_count(const matvar_t& variable) {
  return variable.rank == 2 && variable.dims != nullptr ? variable.dims[0] * variable.dims[1] : 0;
}

bool is_real(const matvar_t& variable) {
  return variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64 && variable.isComplex == 0;
}

template <class Element>
Element element_of(const matvar_t& variable, std::size_t index) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements of a cell array are pointers.
  if (variable.data == nullptr || index >= variable.nbytes / sizeof(Element)) fail_as_damaged_mat();
  return static_cast<const Element*>(variable.data)[index];
}

double number_of(const matvar_t& matrix, std::size_t index) {
  const auto as = [&](auto type) { return static_cast<double>(element_of<decltype(type)>(matrix, index)); };
  // clang-format off
  switch (matrix.class_type) {
    case MAT_C_DOUBLE: return as(double{});
    case MAT_C_SINGLE: return as(float{});
    case MAT_C_INT8: return as(std::int8_t{});
    case MAT_C_UINT8: return as(std::uint8_t{});
    case MAT_C_INT16: return as(std::int16_t{});
    case MAT_C_UINT16: return as(std::uint16_t{});
    case MAT_C_INT32: return as(std::int32_t{});
    case MAT_C_UINT32: return as(std::uint32_t{});
    case MAT_C_INT64: return as(std::int64_t{});
    default: return as(std::uint64_t{});
  }
  // clang-format on
}

std::string characters_of(const matvar_t& text) {
  if (text.data == nullptr) return {};
  if (text.data_size == 1) return {static_cast<const char*>(text.data), text.nbytes};
  try {
    // A path is the standard library's converter from UTF-16.
    return std::filesystem::path(std::u16string(static_cast<const char16_t*>(text.data), text.nbytes / 2)).string();
  } catch (const std::filesystem::filesystem_error&) {
    fail_as_damaged_mat();
  }
}

/// `text` holds the characters of a cell that has any.
Cell cell_of(const matvar_t& variable, std::size_t index, std::string& text) {
  if (variable.class_type != MAT_C_CELL) return number_cell(number_of(variable, index));
  const matvar_t* const inner = element_of<const matvar_t*>(variable, index);
  if (inner == nullptr || element_count(*inner) == 0) return {};
  if (is_real(*inner) && element_count(*inner) == 1) return number_cell(number_of(*inner, 0));
  text = inner->class_type == MAT_C_CHAR ? characters_of(*inner) : "#ARRAY";
  return {.text = text};
}

class MatFile : public Container {
 public:
  explicit MatFile(const char* path) : bytes_(std::filesystem::file_size(path)) {
    Mat_LogInitFunc("flockfit", [](int level, auto*) { has_failed = has_failed || level <= MATIO_LOG_LEVEL_CRITICAL; });
    file_.reset(Mat_Open(path, MAT_ACC_RDONLY));
    if (!file_) fail_as_damaged_mat();
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT5) require_intact_variables(path, bytes_);
    while (const Variable variable{Mat_VarReadNextInfo(file_.get()), Mat_VarFree}) {
      if (variable->name != nullptr && *variable->name != '\0') list(*variable, {variable->name});
    }
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return parts_; }

  void read(std::size_t part, const CellSink& sink) override {
    const std::vector<std::string>& path = paths_.at(part);
    const std::size_t elements = elements_[path.front()];
    limits::check_table(elements, 1);
    limits::check_unpacking(bytes_, elements);
    has_failed = false;
    const Variable whole(Mat_VarRead(file_.get(), path.front().c_str()), Mat_VarFree);
    matvar_t* variable = whole.get();
    for (std::size_t depth = 1; depth < path.size() && variable != nullptr; ++depth) {
      variable = Mat_VarGetStructFieldByName(variable, path[depth].c_str(), 0);
    }
    if (has_failed || variable == nullptr || !is_table(*variable)) fail_as_damaged_mat();
    const bool turned = turned_.contains(part);
    const std::size_t rows = variable->dims[turned ? 1 : 0];
    const std::size_t columns = variable->dims[turned ? 0 : 1];
    std::string text;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        if (!sink(row, column, cell_of(*variable, turned ? row * columns + column : column * rows + row, text))) return;
      }
    }
  }

  void turn(std::size_t part) override { turned_.insert(part); }

 private:
  /// matio reports some errors only to its log.
  static inline thread_local bool has_failed = false;

  static bool is_table(const matvar_t& variable) {
    return element_count(variable) > 0 && (is_real(variable) || variable.class_type == MAT_C_CELL);
  }

  void list(matvar_t& variable, const std::vector<std::string>& path) {
    if (variable.class_type == MAT_C_STRUCT && element_count(variable) == 1) {
      char* const* names = Mat_VarGetStructFieldnames(&variable);
      for (unsigned field = 0; names != nullptr && field < Mat_VarGetNumberOfFields(&variable); ++field) {
        matvar_t* const inner = Mat_VarGetStructFieldByIndex(&variable, field, 0);
        if (inner == nullptr || names[field] == nullptr) continue;
        std::vector<std::string> longer = path;
        longer.emplace_back(names[field]);
        list(*inner, longer);
      }
      return;
    }
    ContainerPart& part = parts_.emplace_back(ContainerPart{.name = path.front()});
    for (std::size_t depth = 1; depth < path.size(); ++depth) part.name.append(".").append(path[depth]);
    paths_.push_back(path);
    elements_[path.front()] += std::min(element_count(variable), limits::cells + 1);
    if (!is_table(variable)) return;
    part.rows = variable.dims[0];
    part.columns = variable.dims[1];
  }

  std::size_t bytes_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  std::vector<ContainerPart> parts_;
  /// For each part, its variable and the fields that lead to it.
  std::vector<std::vector<std::string>> paths_;
  /// A variable is unpacked with all of its fields.
  std::map<std::string, std::size_t> elements_;
  std::set<std::size_t> turned_;
};

}  // namespace
}  // namespace flockfit::data

flockfit::data::Container* flockfit_open_container(const char* path) {
  return new flockfit::data::MatFile(path);
}
