#include "engine/recording/track.h"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "engine/base/require.h"

namespace jostle::jrec {
namespace {

/// A key also comes after this many values, which bounds the work of a seek.
constexpr std::size_t kLargestGroup = 2'000'000;

constexpr std::size_t kDictionaryBytes = 4096, kMostColumns = 10'000, kLongestName = 100;
constexpr int kFinestGrid = 127;

/// How a column's values become integers.
enum class Form : std::uint8_t { Integer, Bits, Grid };

void put(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
    bytes += static_cast<char>(number);
}

std::uint64_t take(std::string_view& bytes) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        require(!bytes.empty() && shift < 64, "a record ends in the middle of a number");
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        number |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return number;
    }
}

std::string_view takeBytes(std::string_view& bytes) {
    const std::uint64_t count = take(bytes);
    require(count <= bytes.size(), "a record is shorter than it says");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

/// Small numbers of either sign become small and positive.
std::uint64_t zigzag(std::int64_t number) {
    return (static_cast<std::uint64_t>(number) << 1U) ^ static_cast<std::uint64_t>(number >> 63);
}
std::uint64_t unzigzag(std::uint64_t number) { return (number >> 1U) ^ (0 - (number & 1U)); }

/// False if a value is not on the column's grid.
bool countGridSteps(const Column& column, std::vector<std::uint64_t>& steps) {
    const double perUnit = std::ldexp(1.0, -*column.grid);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const double count = std::bit_cast<double>(column.values[i]) * perUnit;
        if (!(std::fabs(count) < 0x1p53) || count != std::floor(count)) return false;
        steps[i] = static_cast<std::int64_t>(count);
    }
    return true;
}

}  // namespace

void Track::forget() {
    table_.reset();
    past_.clear();
    dictionary_.clear();
}

void Track::lineUp(const Column& column, std::size_t count) {
    past_.resize(table_.size());
    continuedBy_.resize(table_.size());
    const int guide = continuedBy_[column.index] = column.index == 0 ? 0 : continuedBy_[column.parent];
    const std::uint64_t* gaps =
        guide > 0 && table_[guide].values.size() == count ? table_[guide].values.data() : nullptr;
    if (column.name == kContinues) continuedBy_[column.parent] = column.index;

    const Past& past = past_[column.index];
    last_.assign(count, 0);
    trend_.assign(count, 0);
    continued_.assign(count, 0);
    std::size_t passed = 0;
    for (std::size_t row = 0; row < count; ++row) {
        const std::uint64_t gap = gaps == nullptr ? 1 : gaps[row];
        if (gap == 0 || gap > past.values.size() - passed) continue;
        passed += gap;
        last_[row] = past.values[passed - 1];
        trend_[row] = last_[row] + past.changes[passed - 1];
        continued_[row] = 1;
    }
}

std::uint64_t Track::predicted(Predictor predictor, const std::uint64_t* values, std::size_t row) const {
    if (predictor == Predictor::Last) return last_[row];
    if (predictor == Predictor::Trend) return trend_[row];
    return predictor == Predictor::Neighbor && row > 0 ? values[row - 1] : 0;
}

void Track::remember(const Column& column, const std::vector<std::uint64_t>& values) {
    Past& past = past_[column.index];
    past.values = values;
    past.changes.resize(values.size());
    for (std::size_t row = 0; row < values.size(); ++row)
        past.changes[row] = continued_[row] != 0 ? values[row] - last_[row] : 0;
}

void Track::setDictionary(std::string_view record) { dictionary_ = record.substr(0, kDictionaryBytes); }

TrackWriter::TrackWriter() : zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    if (!zstd_) throw std::bad_alloc();
}

bool TrackWriter::begin(bool key) {
    table().clear();
    if (!key && records_ > 0 && records_ < kLongestGroup && values_ < kLargestGroup) return false;
    forget();
    named_ = 1;
    records_ = 0;
    values_ = 0;
    return true;
}

std::string TrackWriter::encode() {
    std::string record, heads, body;
    put(record, table().size() - named_);
    for (; named_ < table().size(); ++named_) {
        const Column& column = table()[named_];
        put(record, named_ - column.parent);
        put(record, column.name.size());
        record += column.name;
    }
    for (int i = 0; i < table().size(); ++i) encode(table()[i], heads, body);
    put(record, heads.size());
    record += heads;
    record += body;

    std::string bytes(ZSTD_compressBound(record.size()), '\0');
    ZSTD_CCtx_refPrefix(zstd_.get(), dictionary().data(), dictionary().size());
    const std::size_t size = ZSTD_compress2(zstd_.get(), bytes.data(), bytes.size(), record.data(), record.size());
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    bytes.resize(size);
    setDictionary(record);
    ++records_;
    return bytes;
}

std::string TrackWriter::encodeAlone(const Table& other) {
    begin(true);
    for (int i = 0; i < other.size(); ++i) {
        Column& column = i == 0 ? table()[0] : table().add(other[i].parent, other[i].name);
        std::tie(column.values, column.real, column.grid) = std::tie(other[i].values, other[i].real, other[i].grid);
    }
    return encode();
}

void TrackWriter::encode(const Column& column, std::string& heads, std::string& body) {
    const std::size_t count = column.values.size();
    values_ += count;
    stored_.resize(count);
    const Form form = !column.real                                     ? Form::Integer
                      : column.grid && countGridSteps(column, stored_) ? Form::Grid
                                                                       : Form::Bits;
    if (form != Form::Grid) stored_ = column.values;
    lineUp(column, count);
    remember(column, stored_);
    put(heads, count);
    if (count == 0) return;

    const auto error = [&](Predictor predictor, std::size_t row) {
        return static_cast<std::int64_t>(stored_[row] - predicted(predictor, stored_.data(), row));
    };
    Predictor best = Predictor::None;
    std::size_t fewestBits = SIZE_MAX;
    int shift = 0;
    for (const Predictor predictor : {Predictor::Last, Predictor::Trend, Predictor::None, Predictor::Neighbor}) {
        std::uint64_t any = 0;
        std::size_t bits = 0, wrong = 0;
        for (std::size_t row = 0; row < count; ++row) {
            const std::int64_t missed = error(predictor, row);
            any |= static_cast<std::uint64_t>(missed);
            bits += std::bit_width(zigzag(missed));
            wrong += missed != 0 ? 1 : 0;
        }
        // Rounded reals end in zeros. In other columns those are chance, which would only upset the heads.
        const int zeros = any == 0 || form != Form::Bits || std::countr_zero(any) < 8 ? 0 : std::countr_zero(any);
        bits -= wrong * zeros;
        if (bits < fewestBits) std::tie(best, fewestBits, shift) = std::tuple(predictor, bits, zeros);
        if (bits == 0) break;
    }
    const bool exact = fewestBits == 0;
    put(heads, static_cast<unsigned>(form) | static_cast<unsigned>(best) << 2U | (exact ? 16U : 0U));
    if (form == Form::Grid) put(heads, -*column.grid);
    if (exact) return;
    put(heads, shift);
    for (std::size_t row = 0; row < count; ++row) put(body, zigzag(error(best, row) >> shift));
}

TrackReader::TrackReader() : zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!zstd_) throw std::bad_alloc();
}

std::string TrackReader::decompressed(std::string_view bytes, Allowance& allowance) const {
    const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    require(size < ZSTD_CONTENTSIZE_ERROR, "a record is not compressed as it should be");
    allowance.spend(size, 1);
    std::string record(size, '\0');
    ZSTD_DCtx_reset(zstd_.get(), ZSTD_reset_session_and_parameters);
    ZSTD_DCtx_refPrefix(zstd_.get(), dictionary().data(), dictionary().size());
    require(ZSTD_decompressDCtx(zstd_.get(), record.data(), size, bytes.data(), bytes.size()) == size,
            "a record cannot be decompressed");
    return record;
}

void TrackReader::decode(std::string_view bytes, bool key, Allowance& allowance) {
    if (key) forget();
    table().clear();
    const std::string record = decompressed(bytes, allowance);
    setDictionary(record);

    std::string_view body = record;
    for (std::uint64_t added = take(body); added > 0; --added) {
        const auto columns = static_cast<std::uint64_t>(table().size());
        const std::uint64_t back = take(body);
        const std::string_view name = takeBytes(body);
        require(back > 0 && back <= columns && columns < kMostColumns && name.size() <= kLongestName,
                "a record's list of columns makes no sense");
        table().add(static_cast<int>(columns - back), name);
    }
    std::string_view heads = takeBytes(body);
    allowance.spend(table().size(), sizeof(std::uint64_t));
    for (int i = 0; i < table().size(); ++i) decode(table()[i], heads, body, allowance);
}

void TrackReader::decode(Column& column, std::string_view& heads, std::string_view& body, Allowance& allowance) {
    const std::uint64_t count = take(heads);
    allowance.spend(count, Allowance::kValueBytes);
    lineUp(column, count);
    stored_.resize(count);
    const std::uint64_t flags = count > 0 ? take(heads) : 16;
    const auto form = static_cast<Form>(flags & 3U);
    const auto predictor = static_cast<Predictor>(flags >> 2U & 3U);
    const bool exact = (flags & 16U) != 0;
    const std::uint64_t grid = form == Form::Grid ? take(heads) : 0, shift = exact ? 0 : take(heads);
    require(flags < 32 && form <= Form::Grid && grid <= kFinestGrid && shift < 64,
            "a column is stored in an unknown way");
    for (std::size_t row = 0; row < count; ++row) {
        stored_[row] = predicted(predictor, stored_.data(), row) + (exact ? 0 : unzigzag(take(body)) << shift);
    }
    remember(column, stored_);

    column.values = stored_;
    column.real = form != Form::Integer;
    if (form != Form::Grid) return;
    const double step = std::ldexp(1.0, -static_cast<int>(grid));
    for (std::uint64_t& value : column.values) {
        value = std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(value)) * step);
    }
}

}  // namespace jostle::jrec
