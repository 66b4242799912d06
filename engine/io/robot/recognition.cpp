// Apart from the readers, so that a build without them still knows a robot's file when it sees one.
#include "engine/io/names.h"
#include "engine/io/robot/robot_file.h"

namespace jostle {

bool isRobotFile(const std::string& path, std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    if (start != std::string::npos && (text[start] == '<' || text[start] == '{')) return text[start] == '<';
    const std::string extension = lowerCase(std::filesystem::path(path).extension().string());
    return extension == ".urdf" || extension == ".xml" || extension == ".xacro" || extension == ".mjcf";
}

}  // namespace jostle
