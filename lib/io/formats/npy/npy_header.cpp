#include "io/formats/npy/npy_header.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "io/bytes/fields.hpp"

namespace fftpipe {
namespace {

constexpr std::string_view npy_signature = "\223NUMPY";
/// Other programs end the dictionary with one space or none, and all accept two.
constexpr std::string_view own_ending = ",  }";

/// Takes the three values out of the dictionary, whatever its order, quotes and spacing.
class NpyDictionary {
public:
    NpyDictionary(std::string_view text, const ByteInput& input) : text_(text), input_(input) {}

    void read_type(NpyHeader& header) const {
        std::string_view type = value_of("descr");
        if (type.starts_with('['))
            input_.fail("the array has named fields. Save one field as an array of numbers");
        type = type.substr(1, type.find(type.front(), 1) - 1);
        const std::string_view spelled = type;
        header.format.big_endian = type.starts_with('>');
        if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);
        const char kind = type.empty() ? '\0' : type.front();
        std::size_t bytes = 0;
        if (!type.empty()) std::from_chars(type.data() + 1, type.data() + type.size(), bytes);
        header.complex = kind == 'c';
        header.format.bytes = bytes = header.complex ? bytes / 2 : bytes;
        const bool floating = kind == 'f' || kind == 'c';
        const bool integer = kind == 'i' || kind == 'u' || kind == 'b';
        const bool size_fits = floating ? bytes >= 2 && bytes <= sizeof(long double) : bytes <= 8;
        if (!(floating || integer) || !std::has_single_bit(bytes) || !size_fits) {
            input_.fail(fmt::format(
                "the array's dtype is '{:.20}', not a number. Save it as float32 or complex64", spelled));
        }
        if (integer)
            header.format.kind = kind == 'i' ? NumberKind::signed_integer : NumberKind::unsigned_integer;
    }

    bool is_own() const { return text_.find(own_ending) != std::string_view::npos; }

    bool fortran_order() const {
        const std::string_view value = value_of("fortran_order");
        if (!value.starts_with("True") && !value.starts_with("False")) fail_at("fortran_order");
        return value.starts_with("True");
    }

    std::vector<std::uint64_t> shape() const {
        std::string_view value = value_of("shape");
        if (!value.starts_with('(') || value.find(')') == std::string_view::npos) fail_at("shape");
        std::vector<std::uint64_t> sizes;
        std::uint64_t room = limits::values;
        // Python 2 wrote an L after its long integers.
        for (value.remove_prefix(1); !(value = without_leading(value, " ,L")).starts_with(')');) {
            const auto [end, error] =
                std::from_chars(value.data(), value.data() + value.size(), sizes.emplace_back());
            if (error != std::errc()) fail_at("shape");
            if (sizes.back() == 0) input_.fail("there are no samples in it");
            room /= sizes.back();
            if (room == 0) input_.fail(fmt::format("the array has more than {} values", limits::values));
            if (sizes.size() > limits::rank)
                input_.fail(fmt::format("the array has more than {} axes", limits::rank));
            value.remove_prefix(end - value.data());
        }
        if (sizes.empty()) sizes.push_back(1);
        return sizes;
    }

private:
    static std::string_view without_leading(std::string_view text, std::string_view characters) {
        return text.substr(std::min(text.size(), text.find_first_not_of(characters)));
    }

    /// The text from the start of the key's value on. It is not empty.
    std::string_view value_of(std::string_view key) const {
        const std::size_t colon = text_.find(':', text_.find(key));
        const std::string_view value =
            colon == std::string_view::npos ? "" : without_leading(text_.substr(colon + 1), " \t");
        if (value.empty()) fail_at(key);
        return value;
    }

    [[noreturn]] void fail_at(std::string_view key) const {
        input_.fail(fmt::format("the .npy header is damaged: it has no valid '{}'", key));
    }

    std::string_view text_;
    const ByteInput& input_;
};

std::string_view peek_header_part(ByteInput& input, std::size_t count) {
    const std::string_view part = input.peek(count);
    if (part.size() < count) input.fail("the file ends within its .npy header");
    return part;
}

}  // namespace

bool is_npy(ByteInput& input) {
    return input.peek(npy_signature.size()) == npy_signature;
}

NpyHeader read_npy_header(ByteInput& input) {
    const int version = static_cast<unsigned char>(peek_header_part(input, 8)[6]);
    if (version < 1 || version > 3)
        input.fail(fmt::format("version {} of the .npy format is not known", version));
    const std::size_t prefix = version == 1 ? 10 : 12;
    const std::size_t length = header_number(peek_header_part(input, prefix).substr(8), false);
    if (length > limits::header_bytes) {
        input.fail(fmt::format("the .npy header is longer than {} bytes", limits::header_bytes));
    }
    const NpyDictionary dictionary(peek_header_part(input, prefix + length).substr(prefix), input);
    NpyHeader header;
    dictionary.read_type(header);
    header.fortran_order = dictionary.fortran_order();
    header.shape = dictionary.shape();
    header.own = dictionary.is_own();
    input.skip(prefix + length);
    return header;
}

std::string npy_header_bytes(const NpyHeader& header) {
    constexpr std::size_t prefix = 10;
    constexpr std::size_t fixed_text = 58;
    constexpr std::size_t text_an_axis = 22;
    const std::size_t length =
        round_up(prefix + fixed_text + text_an_axis * header.shape.size(), 64) - prefix;
    const std::string dictionary =
        fmt::format("{{'descr': '<{}{}', 'fortran_order': {}, 'shape': ({}{}){}", header.complex ? 'c' : 'f',
                    header.format.bytes * (header.complex ? 2 : 1), header.fortran_order ? "True" : "False",
                    fmt::join(header.shape, ", "), header.shape.size() == 1 ? "," : "", own_ending);
    return std::string(npy_signature) + '\1' + '\0' + little_endian(length, 2) +
           fmt::format("{:<{}}\n", dictionary, length - 1);
}

}  // namespace fftpipe
