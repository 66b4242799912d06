// A URDF file's links, and the tree that they form.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/io/limits.h"
#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"
#include "engine/io/robot/readers.h"
#include "engine/io/robot/urdf/joints.h"
#include "engine/io/robot/urdf/shapes.h"

namespace jostle::robot {
namespace {

bool isWorld(const std::string& name) { return lowerCase(name) == "world"; }
bool isBare(const Link& link) {
    return link.collisions.empty() && link.visuals.empty() && !(link.mass && link.mass->mass > 0);
}

std::optional<Mass> readMass(const Element& element, const Link& link, Notes& notes) {
    const auto inertial = element.child("inertial");
    if (!inertial) return std::nullopt;
    UrdfValues values(notes);
    Mass mass;
    if (const auto given = inertial->child("mass")) mass.mass = values.requiredAmount(*given, "value");
    if (const auto inertia = inertial->child("inertia")) {
        for (int i = 0; i < 3; ++i) {
            for (int j = i; j < 3; ++j) {
                const auto entry = values.number(*inertia, std::string{'i', "xyz"[i], "xyz"[j]});
                if (!entry)
                    notes.repaired(inertia->place(), "missing entries of an inertia are 0, in link",
                                   inQuotes(link.name));
                mass.inertia.column[i][j] = mass.inertia.column[j][i] = entry.value_or(0);
            }
        }
    }
    return moved(mass, values.origin(*inertial));
}

/// The links in the file's order, as joints come to connect them.
class LinkTree {
public:
    LinkTree(const std::vector<Element>& elements, Description& out) : out_(out) {
        for (const Element& element : elements) add({element.requiredAttribute("name"), element.place()});
    }

    [[nodiscard]] Link& operator[](std::size_t i) { return links_[i]; }

    /// Returns the child.
    Link& connect(const Element& joint) {
        const std::string name = joint.requiredAttribute("name");
        if (const auto [known, isNew] = jointLines_.emplace(name, joint.place().line); !isNew) {
            refuse(joint.place(), fmt::format("the joint on line {} is called {} too. Rename one of them.",
                                              known->second, inQuotes(name)));
        }
        const int parent = resolve(joint, "parent"), child = resolve(joint, "child");
        const char* remedy =
            "URDF describes a tree: remove one joint of the loop, and close it again with a joint in a JSON scene.";
        if (const int other = links_[child].parent; other >= 0) {
            refuse(joint.place(),
                   fmt::format("joint {} closes a loop of links: {} is already the child of {}. {}", inQuotes(name),
                               inQuotes(links_[child].name), inQuotes(links_[other].name), remedy));
        }
        std::vector<std::string> chain;
        for (int link = parent; link >= 0; link = links_[link].parent) {
            chain.push_back(inQuotes(links_[link].name));
            if (link != child) continue;
            refuse(joint.place(), fmt::format("joint {} closes a loop of links: {}. {}", inQuotes(name),
                                              fmt::join(chain.rbegin(), chain.rend(), ", "), remedy));
        }
        links_[child].parent = parent;
        children_[parent].push_back(child);
        return links_[child];
    }

    /// Moves the links into the description, parents first.
    void finish() {
        int root = findRoot();
        out_.baseIsGiven = isWorld(links_[root].name);
        if (out_.baseIsGiven && isBare(links_[root]) && children_[root].size() == 1 &&
            links_[children_[root][0]].joints.empty()) {
            root = children_[root][0];
        }
        std::vector<std::pair<int, int>> pending{{root, -1}};
        while (!pending.empty()) {
            const auto [link, parent] = pending.back();
            pending.pop_back();
            for (auto child = children_[link].rbegin(); child != children_[link].rend(); ++child) {
                pending.emplace_back(*child, static_cast<int>(out_.links.size()));
            }
            out_.links.emplace_back(std::move(links_[link])).parent = parent;
        }
    }

private:
    int add(Link link) {
        const auto [known, isNew] = places_.emplace(link.name, static_cast<int>(links_.size()));
        if (!isNew) {
            refuse(link.place, fmt::format("the link on line {} is called {} too. Rename one of them.",
                                           links_[known->second].place.line, inQuotes(link.name)));
        }
        links_.push_back(std::move(link));
        children_.emplace_back();
        return known->second;
    }

    int resolve(const Element& joint, std::string_view role) {
        const Element end = joint.requiredChild(role);
        const std::string name = end.requiredAttribute("link");
        if (const auto known = places_.find(name); known != places_.end()) return known->second;
        if (role == "parent" && isWorld(name)) {
            out_.notes.repaired(end.place(), R"(no link is called "world", so that is taken to be the fixed frame)");
            return add({name, end.place()});
        }
        std::vector<std::string_view> names;
        names.reserve(links_.size());
        for (const Link& link : links_) names.emplace_back(link.name);
        refuse(end.place(),
               fmt::format("joint {} has the unknown {} link {}.{} Add that <link>, or correct the name.",
                           inQuotes(joint.requiredAttribute("name")), role, inQuotes(name), didYouMean(name, names)));
    }

    int findRoot() {
        std::vector<int> roots;
        for (int i = 0; i < std::ssize(links_); ++i) {
            if (links_[i].parent < 0) roots.push_back(i);
        }
        const auto isStray = [&](int i) { return isBare(links_[i]) && children_[i].empty(); };
        const auto strays = std::ranges::stable_partition(roots, std::not_fn(isStray));
        for (auto stray = std::max(strays.begin(), roots.begin() + 1); stray != roots.end(); ++stray) {
            out_.notes.ignored(links_[*stray].place, "empty links that no joint connects",
                               inQuotes(links_[*stray].name));
        }
        if (strays.begin() - roots.begin() > 1) {
            const Link& second = links_[roots[1]];
            refuse(second.place, fmt::format("no joint connects link {} to {}. A URDF file is one tree: add a joint "
                                             R"(between them, which may be "floating", or remove the link.)",
                                             inQuotes(second.name), inQuotes(links_[roots[0]].name)));
        }
        return roots[0];
    }

    Description& out_;
    std::vector<Link> links_;
    std::vector<std::vector<int>> children_;
    std::map<std::string, int> places_, jointLines_;
};

}  // namespace

void readUrdf(XmlFile& file, const RobotOptions& options, Description& out) {
    const Element robot = file.root();
    refuseRawXacro(robot);
    out.name = robot.attribute("name").value_or("");
    const std::vector<Element> links = robot.children("link"), joints = robot.children("joint");
    if (links.empty())
        refuse(robot.place(), "the robot has no <link>. If xacro made this file, check that its macro is called.");

    if (links.size() > limits::kRobotLinks) {
        refuse(robot.place(),
               fmt::format("the robot has {} links, and may have {}.", links.size(), limits::kRobotLinks));
    }

    LinkTree tree(links, out);
    for (const Element& joint : joints) readUrdfJoint(joint, tree.connect(joint), out);
    for (const Element& joint : joints) readUrdfMimic(joint, out);
    UrdfShapes shapes(robot, options, out.notes);
    for (std::size_t i = 0; i < links.size(); ++i) {
        tree[i].mass = readMass(links[i], tree[i], out.notes);
        shapes.read(links[i], tree[i]);
    }
    tree.finish();
    robot.noteUnread(out.notes);
}

}  // namespace jostle::robot
