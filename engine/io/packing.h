// Plain values, strings and vectors of plain values as bytes, for the way back from runIsolated().
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace jostle {

struct Packer {
    std::string bytes;

    void operator()(const auto&... values) { (put(values), ...); }

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            put(value.size());
            bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
        }
    }
};

struct Unpacker {
    std::string_view bytes;

    void operator()(auto&... values) { (take(values), ...); }

    template <class T>
    void take(T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
        } else {
            std::size_t size = 0;
            take(size);
            value.resize(size);
            bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(value.data()), size * sizeof value[0]));
        }
    }
};

}  // namespace jostle
