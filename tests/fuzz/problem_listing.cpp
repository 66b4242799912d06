#include "tests/fuzz/problem_listing.h"

#include <cstdlib>
#include <sstream>

#include "engine/io/fclib/image.h"

namespace jostle::fuzz {
namespace {

void addDataset(HighFive::File& image, const std::string& path, const std::string& type, std::istream& words) {
    using namespace HighFive;
    std::string rest;
    std::getline(words >> std::ws, rest);
    std::vector<double> values;
    std::istringstream numbers(rest);
    for (std::string word; numbers >> word;) values.push_back(std::strtod(word.c_str(), nullptr));
    const auto store = [&](const DataSpace& space, const DataType& stored) {
        DataSet data = image.createDataSet(path, space, stored);
        if (!values.empty()) data.write_raw(values.data(), create_datatype<double>());
    };
    if (type == "int") store(DataSpace(values.size()), create_datatype<int>());
    if (type == "long") store(DataSpace(values.size()), create_datatype<long>());
    if (type == "float") store(DataSpace(values.size()), create_datatype<float>());
    if (type == "double") store(DataSpace(values.size()), create_datatype<double>());
    if (type == "table") store(DataSpace(values.size() / 2, 2), create_datatype<double>());
    if (type == "text") image.createDataSet(path, rest);
    if (type == "group") image.createGroup(path);
    if (type == "empty") {
        image.createDataSet<double>(path, DataSpace(std::strtoull(rest.c_str(), nullptr, 10) % (1ULL << 40U)));
    }
}

using Damage = std::pair<std::size_t, int>;

std::string imageOf(std::string_view listing, std::vector<Damage>& damages) {
    HighFive::File image = fclib::openImage("", true);
    std::istringstream lines{std::string(listing)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string path, type;
        words >> path;
        if (Damage damage; path == "damage" && words >> damage.first >> damage.second) {
            damages.push_back(damage);
        } else if (words >> type) {
            try {
                addDataset(image, path, type, words);
            } catch (const HighFive::Exception&) {
                continue;  // Such as a second dataset of one name.
            }
        }
    }
    return fclib::bytesOf(image);
}

}  // namespace

fclib::File readListedProblem(const Scratch& scratch, std::string_view listing) {
    std::vector<Damage> damages;
    std::string bytes = imageOf(listing, damages);
    if (damages.empty()) return fclib::parseImage(scratch.path("input.hdf5"), bytes);
    for (const auto& [place, byte] : damages) bytes[place % bytes.size()] = static_cast<char>(byte);
    return fclib::read(scratch.write("input.hdf5", bytes));
}

}  // namespace jostle::fuzz
