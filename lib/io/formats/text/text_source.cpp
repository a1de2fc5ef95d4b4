#include "io/formats/text/text_source.hpp"

#include <cstring>
#include <functional>

#include "core/ascii.hpp"
#include "io/counted_source.hpp"
#include "io/formats/text/axes.hpp"
#include "io/formats/text/long_table.hpp"
#include "io/formats/text/timing.hpp"

namespace fftpipe::text {
namespace {

std::size_t find_column(const Table& table, const std::string& wanted) {
    const std::vector<Column>& columns = table.layout.columns;
    // "Voltage" also names the column "voltage (V)".
    const auto answers = [name = lower_case(wanted)](const std::string& heading) {
        const std::string stem = lower_case(heading.substr(0, heading.find_first_of("([")));
        return lower_case(heading) == name || stem == name || stem == name + ' ';
    };
    Picks numbers, matches;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].content != Content::numbers) continue;
        numbers.push_back(i + 1);
        if (std::ranges::all_of(wanted, is_digit) ? parse_number(wanted) == i + 1
                                                  : std::ranges::any_of(columns[i].names, answers))
            matches.push_back(i);
    }
    if (matches.size() == 1) return matches.front();
    throw UsageError(message("{}: {} column of numbers is {}. Give `column` a number from {} to {}",
                             table.lines.input().name(), matches.empty() ? "no" : "more than one",
                             excerpt(wanted), numbers.front(), numbers.back()));
}

/// Says where the chosen column may not be the one that was meant.
void question_choice(const Table& table, const std::string& wanted, std::size_t chosen, bool is_axis,
                     Reporter& reporter) {
    const std::vector<Column>& columns = table.layout.columns;
    const auto is_headed_so = [&](const Column& column) {
        return std::ranges::count(column.names, wanted) > 0;
    };
    const std::size_t headed = std::ranges::find_if(columns, is_headed_so) - columns.begin();
    const bool names_another = headed < columns.size() && !is_headed_so(columns[chosen]);
    if (!is_axis && !names_another) return;
    const std::string hint =
        message(". For the one headed {}, give `column` {}", excerpt(wanted), headed + 1);
    reporter.warning(message("{}: column {} of the file was read{}{}", table.lines.input().name(), chosen + 1,
                             is_axis ? ", which is a counter or its time axis" : "",
                             names_another ? hint : ""));
}

/// The columns of numbers that are no axes.
Picks find_channels(const Table& table, const std::vector<Trend>& axes) {
    const std::vector<Column>& columns = table.layout.columns;
    Picks channels, words;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (std::ranges::binary_search(axes, i, {}, &Trend::column)) continue;
        if (columns[i].content == Content::numbers) channels.push_back(i);
        if (columns[i].content == Content::words) words.push_back(i);
    }
    if (words.empty()) return channels;
    const std::string cause =
        message("{} in column {} is not a number", excerpt(columns[words[0]].example), words[0] + 1);
    if (channels.size() == 1 && axes.empty() && columns[channels[0]].heading.meaning == Meaning::time)
        table.lines.fail_at(table.layout.typical_line, "{}, and the rest is time. Save plain numbers", cause);
    table.lines.note("{}, so columns of words were left out: {} in all", cause, words.size());
    return channels;
}

/// The places of a real and an imaginary part for each signal, or nothing if all are real.
Picks complex_parts(const TableLayout& layout, const Picks& channels, bool may_pair) {
    const auto pair_up = [&](std::size_t real, std::size_t imaginary) {
        return !std::ranges::equal(layout.columns[real].names, layout.columns[imaginary].names,
                                   std::not_fn(head_complex_parts));
    };
    Picks parts;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        std::size_t real = channels[i];
        std::size_t imaginary = may_pair && i + 1 < channels.size() ? channels[i + 1] : real;
        if (pair_up(imaginary, real)) std::swap(real, imaginary);
        const bool is_pair = pair_up(real, imaginary);
        parts.insert(parts.end(), {real, is_pair ? imaginary : layout.columns.size() + real});
        if (is_pair) ++i;
    }
    return layout.has_complex_cells || parts.size() < 2 * channels.size() ? parts : Picks();
}

/// Delivers the picked values: of the rows that were read ahead, and then of the rest.
class TextSource final : public CountedSource {
public:
    TextSource(ByteInput input, const InputOptions& options, Reporter& reporter)
        : CountedSource({input.name(), SourceKind::text}), table_(std::move(input), options, reporter) {
        SourceInfo& source = mutable_info();
        const auto own =
            options.column.empty() ? read_long_table(table_, options.rate, picks_) : std::nullopt;
        source.array = own ? *own : read_signal(options, reporter);
        source.origin = table_.origin;
        if (table_.has_ended()) {
            source.size_hint = source.array.dimensions.front().size =
                table_.kept.size() * picks_.size() * sizeof(double) / source.array.step_bytes();
        } else if (const auto bytes = table_.lines.input().size()) {
            constexpr std::size_t typical_cell_bytes = 10;
            source.size_hint = *bytes / (table_.layout.columns.size() * typical_cell_bytes);
        }
    }

private:
    ArrayInfo read_signal(const InputOptions& options, Reporter& reporter) {
        if (!options.column.empty()) table_.chosen_column = find_column(table_, options.column);
        const auto chosen = table_.chosen_column;
        const std::vector<Trend> axes = find_axes(table_, options);
        if (chosen)
            question_choice(table_, options.column, *chosen,
                            std::ranges::count(axes, *chosen, &Trend::column) > 0, reporter);
        const Picks channels = chosen ? Picks{*chosen} : find_channels(table_, axes);
        const Picks parts = complex_parts(table_.layout, channels, options.channels != channels.size());
        picks_ = parts.empty() ? channels : parts;
        for (const std::size_t column : parts.empty() ? channels : Picks())
            mutable_info().headings.push_back(channel_heading(table_.layout.columns[column].names));
        return signal_array({Scalar::f64, !parts.empty()}, parts.empty() ? channels.size() : parts.size() / 2,
                            options.rate ? options.rate : find_rate(table_, axes, picks_));
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        const bool is_live = !table_.lines.input().size();
        std::size_t done = 0;
        for (Patience patience; done < buffer.size();) {
            const bool is_kept = rows_done_ < table_.kept.size();
            if (is_live && !is_kept && done > 0 && !table_.lines.await(patience)) break;
            const Row row = is_kept ? table_.kept[rows_done_++] : table_.next_row();
            if (row.empty()) break;
            for (const std::size_t pick : picks_) {
                const double value = pick < row.size() ? row[pick] : 0;
                std::memcpy(&buffer[std::exchange(done, done + sizeof value)], &value, sizeof value);
            }
        }
        return done;
    }

    Table table_;
    Picks picks_;
    std::uint64_t rows_done_ = 0;
};

}  // namespace

bool looks_like_text(std::string_view bytes) {
    return std::ranges::none_of(bytes, [](unsigned char letter) {
        return letter < '\t' || (letter > '\r' && letter < ' ') || letter == 0x7F;
    });
}

std::unique_ptr<Source> open_text(ByteInput input, const InputOptions& options, Reporter& reporter) {
    return std::make_unique<TextSource>(std::move(input), options, reporter);
}

}  // namespace fftpipe::text
