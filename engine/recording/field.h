// Values to and from a Table's columns. One function keep(Field, T&) for each type both writes and reads it, and only
// reading changes the value. A field that a file lacks stays as it was, which is how old files open in new releases.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "engine/math/pose.h"
#include "engine/recording/table.h"

namespace jostle::jrec {

class Field;

/// Where the large parts go that many models share, such as meshes. Models hold only their numbers.
class Assets {
public:
    using Handle = std::shared_ptr<const void>;

    /// Writes the asset's fields, or reads them and returns what they make.
    using Contents = std::function<Handle(const Field&)>;

    virtual ~Assets() = default;

    /// `kind` stands for the type. A null handle is kept as such.
    virtual void keep(const Field& field, std::string_view kind, Handle& asset, const Contents& contents) = 0;
};

/// To what a rounded record keeps a real.
struct Rounding {
    std::optional<int> grid{};  ///< A multiple of 2 to this power.
    int bits = 53;              ///< Or this many significant bits.
};

/// What all the fields of a record have in common.
struct Archive {
    Table& table;
    Assets* assets = nullptr;
    Allowance* allowance = nullptr;  ///< Null while writing.
    bool rounded = false;

    [[nodiscard]] Field root();
};

/// A place in a table. Reading throws std::invalid_argument for what makes no sense.
class Field {
public:
    Field(Archive& archive, Column* column) : archive_(&archive), column_(column) {}

    [[nodiscard]] Field operator[](std::string_view name) const;
    [[nodiscard]] bool reading() const { return archive_->allowance != nullptr; }

    // Both hold for all that lies under it.
    [[nodiscard]] Field roundedTo(const Rounding& rounding) const;
    [[nodiscard]] Field withoutNan() const;

    void real(double& value) const;
    void integer(std::int64_t& value, std::int64_t least, std::int64_t most) const;
    void text(std::string& value) const;

    /// Stores the names too, so their order is free to change.
    void choice(int& value, std::span<const std::string_view> names) const;

    /// Returns the length that was stored, or else the one given.
    [[nodiscard]] std::size_t length(std::size_t length, std::size_t bytesEach) const;

    /// For what reading is about to make.
    void spend(std::size_t count, std::size_t bytesEach) const;

    void asset(std::string_view kind, Assets::Handle& asset, const Assets::Contents& contents) const;

private:
    /// Whether the file lacks this field, which spends a little of the allowance.
    [[nodiscard]] bool skipIfAbsent() const;
    [[nodiscard]] std::uint64_t next(bool real) const;
    [[noreturn]] void fail(std::string_view fault) const;

    Archive* archive_;
    Column* column_;  ///< Null if the file has no such field.
    const Rounding* rounding_ = nullptr;
    bool withoutNan_ = false;
};

inline Field Archive::root() { return {*this, &table[0]}; }

inline void keep(const Field& field, double& value) { field.real(value); }
inline void keep(const Field& field, std::string& value) { field.text(value); }
void keep(const Field& field, float& value);
void keep(const Field& field, std::vector<bool>& values);

template <std::integral T>
void keep(const Field& field, T& value) {
    using Range = std::numeric_limits<std::conditional_t<sizeof(T) == 8, std::int64_t, T>>;
    auto wide = static_cast<std::int64_t>(value);
    field.integer(wide, Range::min(), Range::max());
    if (field.reading()) value = static_cast<T>(wide);
}

template <class T>
void keep(const Field& field, Vector3<T>& vector) {
    keep(field["x"], vector.x);
    keep(field["y"], vector.y);
    keep(field["z"], vector.z);
}

void keep(const Field& field, Quat& quat);
void keep(const Field& field, Mat3& matrix);
void keep(const Field& field, Pose& pose);
void keep(const Field& field, Twist& twist);

/// A list's own column holds its lengths, so an item that is a number or a list needs another.
template <class T>
Field itemsOf(const Field& list) {
    constexpr bool hasOwnColumn = !std::is_aggregate_v<T>;
    return hasOwnColumn ? list["item"] : list;
}

template <class T>
void keep(const Field& field, std::vector<T>& list) {
    const std::size_t length = field.length(list.size(), sizeof(T));
    if (field.reading()) list.resize(length);
    const Field items = itemsOf<T>(field);
    for (T& item : list) keep(items, item);
}

/// As a list of one item or none.
template <class T>
void keep(const Field& field, std::optional<T>& value) {
    bool present = value.has_value();
    keep(field, present);
    if (present != value.has_value()) value = present ? std::optional<T>(std::in_place) : std::nullopt;
    if (present) keep(itemsOf<T>(field), *value);
}

template <class First, class Second>
void keep(const Field& field, std::pair<First, Second>& pair) {
    keep(field["first"], pair.first);
    keep(field["second"], pair.second);
}

template <class Enum>
void keepChoice(const Field& field, Enum& value, std::span<const std::string_view> names) {
    int place = static_cast<int>(value);
    field.choice(place, names);
    if (field.reading()) value = static_cast<Enum>(place);
}

/// As an asset.
template <class T>
void keepShared(const Field& field, std::string_view kind, std::shared_ptr<const T>& pointer) {
    Assets::Handle handle = pointer;
    field.asset(kind, handle, [&](const Field& contents) -> Assets::Handle {
        const auto made = contents.reading() ? std::make_shared<T>() : std::const_pointer_cast<T>(pointer);
        keep(contents, *made);
        return made;
    });
    if (field.reading()) pointer = std::static_pointer_cast<const T>(handle);
}

template <class T>
void write(const Field& field, const T& value) {
    keep(field, const_cast<T&>(value));
}

/// In keepAll(), a member that is stored in another way, or can be worked out.
struct Apart {};

/// In keepAll(), a member that a rounded record keeps to fewer digits.
template <class T>
struct Rounded {
    T& value;
    const Rounding& rounding;
};
template <class T>
Rounded(T&, const Rounding&) -> Rounded<T>;

template <class T>
void keep(const Field& field, const Rounded<T>& rounded) {
    keep(field.roundedTo(rounded.rounding), rounded.value);
}

namespace detail {

template <std::size_t>
struct AnyMember {
    template <class T>
    operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T, std::size_t... I>
constexpr bool hasAtLeast(std::index_sequence<I...> /*members*/) {
    return requires { T{AnyMember<I>{}...}; };
}

inline void keepEach(const Field& /*field*/) {}

template <class Member, class... More>
void keepEach(const Field& field, const char* name, Member&& member, More&&... more) {
    if constexpr (!std::is_same_v<Member, Apart>) keep(field[name], member);
    keepEach(field, std::forward<More>(more)...);
}

}  // namespace detail

/// Takes a name and a member for every member of a struct, and for every element of an array in it.
template <class T, class... NamesAndMembers>
void keepAll(const Field& field, T& /*whole*/, NamesAndMembers&&... members) {
    constexpr std::size_t count = sizeof...(members) / 2;
    static_assert(detail::hasAtLeast<T>(std::make_index_sequence<count>()) &&
                      !detail::hasAtLeast<T>(std::make_index_sequence<count + 1>()),
                  "Recordings must hold every member of this struct. Add the new one to this call, under a new name.");
    detail::keepEach(field, std::forward<NamesAndMembers>(members)...);
}

}  // namespace jostle::jrec
