#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/io/atomic_file.h"
#include "engine/io/fclib/fclib.h"
#include "engine/io/fclib/image.h"
#include "engine/io/input_error.h"
#include "engine/io/isolated.h"
#include "engine/io/text_file.h"

namespace jostle::fclib {
namespace {

using exact::SparseMatrix;

/// Of rows or columns.
struct Range {
    int begin, end;

    [[nodiscard]] int size() const { return end - begin; }
    [[nodiscard]] bool holds(int index) const { return index >= begin && index < end; }
};

template <class T>
void put(HighFive::File& file, const std::string& path, std::span<const T> values) {
    HighFive::DataSet data = file.createDataSet<T>(path, HighFive::DataSpace(std::vector{values.size()}));
    if (!values.empty()) data.write_raw(values.data());
}

void put(HighFive::File& file, const std::string& path, int value) { put<int>(file, path, {&value, 1}); }

void put(HighFive::File& file, const std::string& path, std::span<const double> values, Range range) {
    put(file, path, values.subspan(range.begin, range.size()));
}

/// Of fixed length, which is the only kind that libfclib reads.
void put(HighFive::File& file, const std::string& path, const std::string& text) {
    const HighFive::FixedLengthStringType type(text.size() + 1, HighFive::StringPadding::NullTerminated);
    file.createDataSet(path, HighFive::DataSpace::Scalar(), type).write_raw(text.c_str(), type);
}

/// A part of the matrix, by compressed columns.
void put(HighFive::File& file, const std::string& path, const SparseMatrix& matrix, Range rows, Range columns) {
    std::vector<SparseMatrix::Entry> entries = matrix.entries;
    std::erase_if(entries, [&](const auto& entry) { return !rows.holds(entry.row) || !columns.holds(entry.column); });
    const auto place = [](const SparseMatrix::Entry& entry) { return std::pair(entry.column, entry.row); };
    std::ranges::stable_sort(entries, {}, place);
    std::vector<int> starts(columns.size() + 1), indices;
    std::vector<double> values;
    for (std::size_t k = 0; k < entries.size(); ++k) {
        if (k == 0 || place(entries[k]) != place(entries[k - 1])) {
            ++starts[entries[k].column - columns.begin + 1];
            indices.push_back(entries[k].row - rows.begin);
            values.push_back(0);
        }
        values.back() += entries[k].value;
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    put(file, path + "/m", rows.size());
    put(file, path + "/n", columns.size());
    put(file, path + "/nz", -1);
    put(file, path + "/nzmax", sizeOf(values));
    put<int>(file, path + "/p", starts);
    put<int>(file, path + "/i", indices);
    put<double>(file, path + "/x", values);
}

void putProblem(HighFive::File& image, const File& file) {
    const exact::Problem& problem = file.problem;
    const bool local = problem.form == exact::Form::Local;
    const std::string root = local ? "/fclib_local/" : "/fclib_global/";
    const Range contacts{0, 3 * problem.contactCount()}, equalities{contacts.end, problem.rowCount()};
    const Range velocities{0, problem.mass.rows};
    put(image, root + "spacedim", 3);
    put(image, root + "info/title", file.title);
    put(image, root + "info/description", file.description);
    put<double>(image, root + "vectors/mu", problem.friction);
    put(image, root + (local ? "vectors/q" : "vectors/w"), problem.offset, contacts);
    if (local) {
        put(image, root + "W", problem.delassus, contacts, contacts);
    } else {
        put(image, root + "M", problem.mass, velocities, velocities);
        put(image, root + "H", problem.jacobian, velocities, contacts);
        put<double>(image, root + "vectors/f", problem.momentum);
    }
    if (equalities.size() == 0) return;
    put(image, root + (local ? "vectors/s" : "vectors/b"), problem.offset, equalities);
    if (local) {
        put(image, root + "V", problem.delassus, contacts, equalities);
        put(image, root + "R", problem.delassus, equalities, equalities);
    } else {
        put(image, root + "G", problem.jacobian, velocities, equalities);
    }
}

void putSolution(HighFive::File& image, const File& file, const exact::Solution& solution) {
    const exact::Problem& problem = file.problem;
    const auto ofContacts = [&](const std::vector<double>& rows) {
        std::vector<double> kept;
        for (int row = 0; row < 3 * problem.contactCount(); ++row) {
            if (row % 3 < file.dimension) kept.push_back(rows[row]);
        }
        return kept;
    };
    if (image.exist("/solution")) image.unlink("/solution");
    put<double>(image, "/solution/r", ofContacts(solution.impulses));
    put<double>(image, "/solution/u", ofContacts(solution.velocities));
    if (problem.form == exact::Form::Global) put<double>(image, "/solution/v", solution.globalVelocities);
    if (!problem.bounds.empty()) {
        put(image, "/solution/l", solution.impulses, {3 * problem.contactCount(), problem.rowCount()});
    }
}

/// Writes `original`, or a new file, as `change` leaves it.
void save(const std::string& path, const std::string& original, const std::function<void(HighFive::File&)>& change) {
    const std::string failure = fmt::format("{}: the HDF5 library could not make the file.", path);
    const std::optional<std::string> bytes = runIsolated([&] {
        try {
            HighFive::File image = openImage(original, true);
            change(image);
            return bytesOf(image);
        } catch (const HighFive::Exception&) {
            throw InputError(failure);
        }
    });
    if (!bytes) throw InputError(failure);
    writeFileAtomically(path, *bytes);
}

}  // namespace

void write(const std::string& path, const File& file) {
    require(file.dimension == 3 && file.problem.compliance.empty() &&
                std::ranges::all_of(file.problem.bounds, &exact::Bounds::isEquality),
            "FCLIB cannot hold this problem");
    exact::validate(file.problem);
    save(path, "", [&](HighFive::File& image) { putProblem(image, file); });
}

void writeSolution(const std::string& path, const std::string& problemPath, const File& file,
                   const exact::Solution& solution) {
    save(path, readFile(problemPath), [&](HighFive::File& image) { putSolution(image, file, solution); });
}

}  // namespace jostle::fclib
