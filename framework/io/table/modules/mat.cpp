// MATLAB files of versions 4 to 7.3, through matio: real matrices and cell arrays, also as fields of a structure.
#include <hdf5.h>
#include <matio.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <set>

#include "io/table/container.hpp"
#include "io/table/limits.hpp"
#include "io/table/modules/mat_check.hpp"
#include "io/table/modules/utf16.hpp"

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
  return utf8_from({static_cast<const char16_t*>(text.data), text.nbytes / 2});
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

std::string object_is_unreadable(const std::string& type) {
  return fmt::format(
      "{}, which only MATLAB can read: convert it with table2array, double or cellstr, or export it with writetable",
      type.empty() ? "an object, such as a table" : "an object of class " + type);
}

/// Why a variable that may hold samples cannot be read, or nothing.
std::string why_unreadable(const matvar_t& variable) {
  if (variable.class_type == MAT_C_OBJECT || variable.class_type == MAT_C_OPAQUE) return object_is_unreadable("");
  std::size_t elements = variable.dims == nullptr ? 0 : 1;
  for (int axis = 0; elements > 0 && axis < variable.rank; ++axis) elements *= variable.dims[axis];
  if (elements <= 1 || variable.class_type == MAT_C_FUNCTION) return {};
  // matio gives no class to the objects in a version 7.3 file.
  if (variable.class_type == MAT_C_EMPTY) return object_is_unreadable("");
  if (variable.class_type == MAT_C_STRUCT)
    return "a structure array, which cannot be read: join its elements' fields into a matrix, as with vertcat";
  if (variable.class_type == MAT_C_SPARSE) return "a sparse matrix, which cannot be read: convert it with full";
  if (variable.isComplex != 0) return "complex, which cannot be read: convert it with real, imag or abs";
  if (variable.rank > 2) return "an array of more than two dimensions, which cannot be read: reshape it to a matrix";
  if (variable.class_type == MAT_C_CHAR && variable.dims[0] > 1)
    return "a character matrix, which cannot be read: convert it with cellstr";
  return {};
}

bool has_single_precision(const matvar_t& variable) {
  if (variable.class_type != MAT_C_CELL || variable.data == nullptr) return variable.class_type == MAT_C_SINGLE;
  for (std::size_t index = 0; index < element_count(variable); ++index) {
    const matvar_t* const inner = element_of<const matvar_t*>(variable, index);
    if (inner != nullptr && inner->class_type == MAT_C_SINGLE) return true;
  }
  return false;
}

/// Python's writers pad a class name where MATLAB terminates it. matio asks HDF5 for a terminated string of the same
/// size, gets "doubl" and knows no such class. So strings of the same size are passed on as they are.
void keep_class_names_whole() {
  const H5T_conv_t leave_alone = [](hid_t from, hid_t to, H5T_cdata_t* step, auto...) -> herr_t {
    return step->command != H5T_CONV_INIT || H5Tget_size(from) == H5Tget_size(to) ? 0 : -1;
  };
  H5Tregister(H5T_PERS_SOFT, "whole strings", H5T_C_S1, H5T_C_S1, leave_alone);
}

class MatFile : public Container {
 public:
  explicit MatFile(const char* path) : bytes_(std::filesystem::file_size(path)) {
    Mat_LogInitFunc("flockfit", [](int level, auto*) { has_failed = has_failed || level <= MATIO_LOG_LEVEL_CRITICAL; });
    check_version_4(path, bytes_);
    file_.reset(Mat_Open(path, MAT_ACC_RDONLY));
    if (!file_) fail_as_damaged_mat();
    const mat_ft version = Mat_GetVersion(file_.get());
    if (version == MAT_FT_MAT73) keep_class_names_whole();
    const auto stored = version == MAT_FT_MAT5 ? check_variables(path, bytes_) : std::vector<StoredVariable>{};
    std::size_t count = 0;
    for (; const Variable variable{Mat_VarReadNextInfo(file_.get()), Mat_VarFree}; ++count) {
      if (count < stored.size() && !stored[count].object_name.empty()) {
        parts_.push_back(
            {.name = stored[count].object_name, .why_unreadable = object_is_unreadable(stored[count].object_class)});
        paths_.emplace_back();
      } else if (variable->name != nullptr && *variable->name != '\0') {
        list(*variable, {variable->name});
      }
    }
    // The list also ends at a variable that matio cannot make out.
    if (has_failed || count < stored.size()) fail_as_damaged_mat();
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return parts_; }

  SheetFormatting read(std::size_t part, const CellSink& sink) override {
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
    const bool swapped = transposed_.contains(part);
    const std::size_t rows = variable->dims[swapped ? 1 : 0];
    const std::size_t columns = variable->dims[swapped ? 0 : 1];
    std::string text;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        if (!sink(row, column, cell_of(*variable, swapped ? row * columns + column : column * rows + row, text)))
          return {};
      }
    }
    return {};
  }

  void transpose(std::size_t part) override { transposed_.insert(part); }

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
    ContainerPart& part =
        parts_.emplace_back(ContainerPart{.name = path.front(), .why_unreadable = why_unreadable(variable)});
    for (std::size_t depth = 1; depth < path.size(); ++depth) part.name.append(".").append(path[depth]);
    paths_.push_back(path);
    elements_[path.front()] += std::min(element_count(variable), limits::cells + 1);
    if (!is_table(variable)) return;
    part.rows = variable.dims[0];
    part.columns = variable.dims[1];
    part.single_precision = has_single_precision(variable);
  }

  std::size_t bytes_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  std::vector<ContainerPart> parts_;
  /// For each part, its variable and the fields that lead to it.
  std::vector<std::vector<std::string>> paths_;
  /// A variable is unpacked with all of its fields.
  std::map<std::string, std::size_t> elements_;
  std::set<std::size_t> transposed_;
};

}  // namespace
}  // namespace flockfit::data

flockfit::data::Container* flockfit_open_container(const char* path) {
  using namespace flockfit::data;
  // matio and HDF5 trust the sizes and addresses in a file, so a damaged one can crash them or keep them busy forever.
  return open_isolated([&] { return std::make_unique<MatFile>(path); }, std::filesystem::file_size(path), damaged_mat)
      .release();
}
