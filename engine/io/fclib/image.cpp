#include "engine/io/fclib/image.h"

#include <H5Epublic.h>
#include <H5FDcore.h>

namespace jostle::fclib {
namespace {

struct InMemory {
    const std::string& bytes;

    void apply(hid_t list) const {
        constexpr std::size_t kGrowth = 1 << 16;
        H5Pset_fapl_core(list, kGrowth, false);
        // The library copies them.
        if (!bytes.empty()) H5Pset_file_image(list, const_cast<char*>(bytes.data()), bytes.size());
        // New files are in the oldest layout, which every reader knows.
        H5Pset_libver_bounds(list, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
    }
    [[nodiscard]] static HighFive::PropertyType getType() { return HighFive::PropertyType::FILE_ACCESS; }
};

}  // namespace

HighFive::File openImage(const std::string& bytes, bool writable) {
    using HighFive::File;
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    HighFive::FileAccessProps access;
    access.add(InMemory{bytes});
    // An image cannot be opened under a name that is on the disk, and nothing is ever under this one.
    return File("/dev/null/image",
                bytes.empty() ? File::Truncate
                : writable    ? File::ReadWrite
                              : File::ReadOnly,
                access);
}

std::string bytesOf(HighFive::File& file) {
    file.flush();
    std::string bytes(std::max<ssize_t>(0, H5Fget_file_image(file.getId(), nullptr, 0)), '\0');
    if (H5Fget_file_image(file.getId(), bytes.data(), bytes.size()) <= 0) throw HighFive::FileException("no image");
    return bytes;
}

}  // namespace jostle::fclib
