#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <limits>

#include "engine/base/parallel.h"
#include "engine/io/fclib/fclib.h"
#include "engine/io/fclib/image.h"
#include "engine/io/input_error.h"
#include "engine/io/isolated.h"
#include "engine/io/names.h"
#include "engine/io/packing.h"
#include "engine/io/text_file.h"

namespace jostle::fclib {
namespace {

using exact::SparseMatrix;

constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
constexpr std::string_view kDamaged = "the HDF5 file is truncated or damaged";
constexpr int kCompressedRows = -2;  ///< -1 is compressed columns.

/// Deflate packs no tighter than about a thousand to one.
constexpr std::size_t kMostNumbersPerByte = 256;

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    throw InputError(fmt::format(cause, std::forward<Arguments>(arguments)...));
}

/// The datasets under /fclib_local or /fclib_global. It trusts none of their counts.
class Source {
public:
    Source(const HighFive::File& file, std::string root, std::size_t fileSize)
        : file_(file), root_(std::move(root)), mostNumbers_(kMostNumbersPerByte * fileSize) {}

    [[nodiscard]] std::string pathOf(const std::string& name) const { return root_ + "/" + name; }
    [[nodiscard]] bool has(const std::string& name) const { return file_.exist(pathOf(name)); }

    [[nodiscard]] std::vector<double> numbers(const std::string& name) const {
        if (!has(name)) refuse("{} is missing", pathOf(name));
        try {
            const HighFive::DataSet data = file_.getDataSet(pathOf(name));
            const std::size_t count = data.getElementCount();
            if (count > mostNumbers_) refuse("{} claims {} numbers, more than the file can hold", pathOf(name), count);
            std::vector<double> values(count);
            if (count > 0) data.read_raw(values.data(), HighFive::create_datatype<double>());
            return values;
        } catch (const HighFive::Exception&) {
            refuse("{} is damaged, or is not an array of numbers", pathOf(name));
        }
    }

    /// The first `count`. What follows them is spare room.
    [[nodiscard]] std::vector<double> numbers(const std::string& name, std::size_t count) const {
        std::vector<double> values = numbers(name);
        if (values.size() < count) refuse("{} has {} entries, but needs {}", pathOf(name), values.size(), count);
        values.resize(count);
        return values;
    }

    [[nodiscard]] std::vector<int> integers(const std::string& name, std::size_t count) const {
        std::vector<int> values;
        for (const double value : numbers(name, count)) {
            if (!(std::abs(value) < std::numeric_limits<int>::max()) || value != std::round(value)) {
                refuse("{}[{}] is {}, which is no index or count", pathOf(name), values.size(), value);
            }
            values.push_back(static_cast<int>(value));
        }
        return values;
    }

    [[nodiscard]] int integer(const std::string& name) const { return integers(name, 1)[0]; }

    /// Empty if it cannot be read: no problem is refused for its label.
    [[nodiscard]] std::string text(const std::string& name) const {
        try {
            return decodeText(file_.getDataSet(pathOf(name)).read<std::string>()).value_or("");
        } catch (const HighFive::Exception&) {
            return "";
        }
    }

    /// It must have the size that the vectors give it.
    [[nodiscard]] SparseMatrix matrix(const std::string& name, int rows, int columns, std::string_view reason) const {
        if (!has(name)) refuse("{} is missing", pathOf(name));
        SparseMatrix matrix{integer(name + "/m"), integer(name + "/n"), {}};
        if (matrix.rows != rows || matrix.columns != columns) {
            refuse("{} is {} by {}, but must be {} by {} for {}", pathOf(name), matrix.rows, matrix.columns, rows,
                   columns, reason);
        }
        const int storage = integer(name + "/nz");
        if (storage < kCompressedRows) {
            refuse("{}/nz is {}, but must be a count of triplets, -1 (columns) or -2 (rows)", pathOf(name), storage);
        }
        const bool byRows = storage == kCompressedRows;
        // In triplets i is the row and p the column, though the format's own header says the reverse.
        const std::vector<int> outer =
            storage >= 0 ? integers(name + "/p", storage) : expanded(name, byRows ? rows : columns);
        const std::vector<int> inner = integers(name + "/i", outer.size());
        const std::vector<double> values = numbers(name + "/x", outer.size());
        for (std::size_t k = 0; k < values.size(); ++k) {
            const int row = byRows ? outer[k] : inner[k], column = byRows ? inner[k] : outer[k];
            if (row < 0 || row >= rows || column < 0 || column >= columns) {
                refuse("entry {} of {} is in row {}, column {}, outside its {} by {}", k, pathOf(name), row, column,
                       rows, columns);
            }
            if (!std::isfinite(values[k])) refuse("{}/x[{}] is not finite", pathOf(name), k);
            matrix.entries.push_back({row, column, values[k]});
        }
        return matrix;
    }

private:
    /// The row or column of each entry of a compressed matrix.
    [[nodiscard]] std::vector<int> expanded(const std::string& name, int lines) const {
        const std::vector<int> starts = integers(name + "/p", lines + 1);
        if (starts[0] != 0 || !std::ranges::is_sorted(starts)) refuse("{}/p must rise from 0", pathOf(name));
        static_cast<void>(numbers(name + "/x", starts.back()));  // Before making room for that many.
        std::vector<int> outer;
        for (int line = 0; line < lines; ++line) outer.resize(starts[line + 1], line);
        return outer;
    }

    const HighFive::File& file_;
    std::string root_;
    std::size_t mostNumbers_;
};

/// Puts a file's matrices and vectors into the one problem type.
class Assembler {
public:
    Assembler(const Source& source, File& file) : source_(source), problem_(file.problem), dimension_(file.dimension) {
        problem_.friction = source.numbers("vectors/mu");
        rows_ = dimension_ * problem_.contactCount();
        reason_ = fmt::format("the {} contacts of mu", problem_.contactCount());
    }

    /// u = W r + V l + q, and 0 = V'r + R l + s.
    void readLocal() {
        readOffsets("vectors/q", source_.has("V") || source_.has("R") ? "vectors/s" : "");
        SparseMatrix& w = problem_.delassus = {problem_.rowCount(), problem_.rowCount(), {}};
        for (const auto& [row, column, value] : source_.matrix("W", rows_, rows_, reason_).entries) {
            w.entries.push_back({contactRow(row), contactRow(column), value});
        }
        const int count = sizeOf(problem_.bounds);
        if (count == 0) return;
        for (const auto& [row, column, value] : source_.matrix("V", rows_, count, reason_ + " and s").entries) {
            w.entries.push_back({contactRow(row), equalityRow(column), value});
            w.entries.push_back({equalityRow(column), contactRow(row), value});
        }
        for (const auto& [row, column, value] : source_.matrix("R", count, count, "s").entries) {
            w.entries.push_back({equalityRow(row), equalityRow(column), value});
        }
    }

    /// M v = H r + G l + f, u = H'v + w, and 0 = G'v + b.
    void readGlobal() {
        problem_.form = exact::Form::Global;
        readOffsets("vectors/w", source_.has("G") ? "vectors/b" : "");
        problem_.momentum = source_.numbers("vectors/f");
        const int size = sizeOf(problem_.momentum), count = sizeOf(problem_.bounds);
        const std::string forMomentum = fmt::format("the {} entries of f", size);
        problem_.mass = source_.matrix("M", size, size, forMomentum);
        SparseMatrix& h = problem_.jacobian = source_.matrix("H", size, rows_, forMomentum + " and " + reason_);
        h.columns = problem_.rowCount();
        for (SparseMatrix::Entry& entry : h.entries) entry.column = contactRow(entry.column);
        if (count == 0) return;
        for (const auto& [row, column, value] : source_.matrix("G", size, count, "f and b").entries) {
            h.entries.push_back({row, equalityRow(column), value});
        }
    }

private:
    [[nodiscard]] int contactRow(int row) const { return row / dimension_ * 3 + row % dimension_; }
    [[nodiscard]] int equalityRow(int row) const { return 3 * problem_.contactCount() + row; }

    void readOffsets(const std::string& ofContacts, const std::string& ofEqualities) {
        const std::vector<double> values = source_.numbers(ofContacts);
        if (sizeOf(values) != rows_) {
            refuse("{} has {} entries, but must have {} for {}", source_.pathOf(ofContacts), values.size(), rows_,
                   reason_);
        }
        problem_.offset.resize(problem_.rowCount());
        for (int row = 0; row < rows_; ++row) problem_.offset[contactRow(row)] = values[row];
        if (ofEqualities.empty()) return;
        for (const double value : source_.numbers(ofEqualities)) {
            problem_.offset.push_back(value);
            problem_.bounds.push_back({-HUGE_VAL, HUGE_VAL});
        }
    }

    const Source& source_;
    exact::Problem& problem_;
    int dimension_, rows_;
    std::string reason_;
};

File parse(const std::string& bytes) {
    const HighFive::File image = openImage(bytes, false);
    const bool local = image.exist("/fclib_local");
    if (!local && !image.exist("/fclib_global")) {
        if (image.exist("/fclib_global_rolling")) refuse("rolling friction (/fclib_global_rolling) is not supported");
        refuse("it is an HDF5 file, but holds neither /fclib_local nor /fclib_global");
    }
    const Source source(image, local ? "/fclib_local" : "/fclib_global", bytes.size());
    File file{{}, source.integer("spacedim"), source.text("info/title"), source.text("info/description")};
    if (file.dimension != 2 && file.dimension != 3) {
        refuse("{} is {}, but must be 2 or 3", source.pathOf("spacedim"), file.dimension);
    }
    Assembler assembler(source, file);
    local ? assembler.readLocal() : assembler.readGlobal();
    exact::validate(file.problem);
    return file;
}

void transfer(auto& archive, auto& file) {
    auto& problem = file.problem;
    archive(file.dimension, file.title, file.description, problem.form, problem.friction, problem.bounds,
            problem.offset, problem.momentum);
    for (auto* matrix : {&problem.delassus, &problem.mass, &problem.jacobian}) {
        archive(matrix->rows, matrix->columns, matrix->entries);
    }
}

/// A file may start with a block of the user's, of 512 bytes or any double of that.
bool isHdf5(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at = std::max<std::size_t>(512, 2 * at)) {
        if (bytes.substr(at).starts_with(kSignature)) return true;
    }
    return false;
}

}  // namespace

bool isProblemPath(const std::string& path) {
    const std::string ending = lowerCase(std::filesystem::path(path).extension().string());
    return ending == ".hdf5" || ending == ".h5" || ending == ".hdf";
}

File parseImage(const std::string& path, const std::string& bytes) {
    try {
        return parse(bytes);
    } catch (const HighFive::Exception&) {
        refuse("{}: {}.", path, kDamaged);
    } catch (const std::exception& error) {
        refuse("{}: {}.", path, error.what());
    }
}

File read(const std::string& path) {
    const std::string bytes = readFile(path);
    if (bytes.empty()) refuse("{}: the file is empty.", path);
    if (!isHdf5(bytes)) refuse("{}: it is not an HDF5 file, as an FCLIB problem must be.", path);
    const std::optional<std::string> packed = runIsolated([&] {
        Packer packer;
        const File file = parseImage(path, bytes);
        transfer(packer, file);
        return packer.bytes;
    });
    if (!packed) refuse("{}: {}.", path, kDamaged);
    File file;
    Unpacker unpacker{*packed};
    transfer(unpacker, file);
    return file;
}

}  // namespace jostle::fclib
