// A sequence of tables as bytes. Each but a key record is stored as its difference from what those before it predict.
#pragma once

#include <memory>

#include "engine/recording/table.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace jostle::jrec {

/// A key record comes at least this often.
inline constexpr int kLongestGroup = 32;

/// In a list whose items come and go, the column that says which item of the last record each one continues: 0 for
/// none, or else how far on it lies from the last one that was continued. It comes before the items' other columns.
inline constexpr std::string_view kContinues = "continues";

/// What both ends remember of a track.
class Track {
public:
    [[nodiscard]] Table& table() { return table_; }

protected:
    /// A column in the last record, as the integers that were stored.
    struct Past {
        std::vector<std::uint64_t> values, changes;
    };
    enum class Predictor : std::uint8_t { None, Last, Trend, Neighbor };

    void forget();

    /// Makes the next two ready for a column of `count` values. Columns must come in their order.
    void lineUp(const Column& column, std::size_t count);
    [[nodiscard]] std::uint64_t predicted(Predictor predictor, const std::uint64_t* values, std::size_t row) const;
    void remember(const Column& column, const std::vector<std::uint64_t>& values);

    [[nodiscard]] const std::string& dictionary() const { return dictionary_; }
    void setDictionary(std::string_view record);

private:
    Table table_;
    std::vector<Past> past_;
    std::vector<int> continuedBy_;  ///< By column: the kContinues column that lines up its rows, or 0.
    std::vector<std::uint64_t> last_, trend_;
    std::vector<char> continued_;
    std::string dictionary_;
};

class TrackWriter : public Track {
public:
    TrackWriter();

    /// Empties the table for the next record, and returns whether that is a key.
    bool begin(bool key = false);

    [[nodiscard]] std::string encode();

    /// Makes a key record of another table.
    [[nodiscard]] std::string encodeAlone(const Table& other);

private:
    void encode(const Column& column, std::string& heads, std::string& body);

    std::shared_ptr<ZSTD_CCtx_s> zstd_;
    int named_ = 1;  ///< Columns that the reader knows.
    int records_ = 0;
    std::size_t values_ = 0;  ///< Both since the last key.
    std::vector<std::uint64_t> stored_;
};

class TrackReader : public Track {
public:
    TrackReader();

    /// Fills the table. Throws std::invalid_argument, after which only a key can follow.
    void decode(std::string_view bytes, bool key, Allowance& allowance);

private:
    [[nodiscard]] std::string decompressed(std::string_view bytes, Allowance& allowance) const;
    void decode(Column& column, std::string_view& heads, std::string_view& body, Allowance& allowance);

    std::shared_ptr<ZSTD_DCtx_s> zstd_;
    std::vector<std::uint64_t> stored_;
};

}  // namespace jostle::jrec
