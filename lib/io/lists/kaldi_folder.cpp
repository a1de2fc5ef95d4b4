// Kaldi's data folder. Each of its files has an ID at the start of a line, and what belongs to that after it.
#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/lists/list_file.hpp"

namespace fftpipe::lists {
namespace {

/// Removes the first word from `line`, and the blanks around it.
std::string take_word(std::string_view& line) {
    line = trimmed(line);
    std::string word(line.substr(0, line.find_first_of(" \t")));
    line = trimmed(line.substr(word.size()));
    return word;
}

bool is_present(const std::string& path) {
    std::error_code missing;
    return std::filesystem::exists(std::filesystem::symlink_status(path, missing));
}

/// What the folder says of utterances, besides where they are.
class Labels {
public:
    explicit Labels(const ListFile& recordings)
        : texts_(table_in(recordings.beside("text"))), speakers_(table_in(recordings.beside("utt2spk"))) {}

    std::string fields_of(const std::string& id, nlohmann::json fields = {}) const {
        fields["id"] = id;
        if (const auto text = texts_.find(id); text != texts_.end()) fields["text"] = text->second;
        if (const auto speaker = speakers_.find(id); speaker != speakers_.end())
            fields["speaker"] = speaker->second;
        return fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }

private:
    using Table = std::unordered_map<std::string, std::string>;

    static Table table_in(const std::string& path) {
        Table table;
        std::error_code missing;
        if (!std::filesystem::is_regular_file(path, missing)) return table;
        ListFile list(path);
        while (auto line = list.next_line()) {
            const std::string id = take_word(*line);
            table[id] = *line;
        }
        return table;
    }

    const Table texts_;
    const Table speakers_;
};

struct RecordingPath {
    std::string listed;
    std::string found;
};

RecordingPath recording_path(std::string_view text, const ListFile& list) {
    list.check_path(text);
    const std::string path(text);
    if (const std::size_t at = path.rfind(".ark:"); at != std::string::npos && !is_present(path))
        list.fail("it points into a Kaldi archive, which fftpipe does not read. Name the audio file itself");
    // Kaldi's own tools count from the working folder.
    return {path, ListFile::existing(path, list.beside(path))};
}

/// The difference of two decimals, without what binary fractions add to it.
double time_between(double start, double end) {
    return std::round((end - start) * 1e9) / 1e9;
}

std::vector<ListedInput> read_segments(ListFile& list,
                                       const std::unordered_map<std::string, RecordingPath>& recordings,
                                       const Labels& labels) {
    std::vector<ListedInput> inputs;
    while (auto line = list.next_line()) {
        Segment segment{.id = take_word(*line)};
        const std::string recording = take_word(*line);
        const std::string start_text = take_word(*line);
        const std::string end_text = take_word(*line);
        if (end_text.empty() || !line->empty())
            list.fail("it needs four words: the segment's ID, the recording's ID, the start and the end");
        list.check_id(segment.id);
        const auto path = recordings.find(recording);
        if (path == recordings.end()) list.fail("the .scp file has no recording " + recording);
        segment.listed_path = path->second.listed;
        const double start = list.seconds("start", start_text).value_or(0);
        segment.start = start;
        nlohmann::json fields{{"recording", recording}, {"offset", start}};
        if (const auto end = list.seconds("end", end_text, true)) {
            if (*end < start) list.fail(fmt::format("the segment {} ends before it starts", segment.id));
            fields["duration"] = segment.duration.emplace(time_between(start, *end));
        }
        segment.fields = labels.fields_of(segment.id, std::move(fields));
        inputs.push_back({path->second.found, std::make_shared<Segment>(std::move(segment))});
    }
    return inputs;
}

}  // namespace

std::vector<ListedInput> read_kaldi_folder(ListFile& recordings) {
    const Labels labels(recordings);
    const bool has_segments = is_present(recordings.beside("segments"));
    std::unordered_map<std::string, RecordingPath> paths;
    std::vector<ListedInput> whole;
    while (auto line = recordings.next_line()) {
        const std::string id = take_word(*line);
        RecordingPath path = recording_path(*line, recordings);
        if (has_segments) {
            recordings.check_new(id);
            paths[id] = std::move(path);
        } else {
            recordings.check_id(id);
            const Segment segment{.id = id, .listed_path = path.listed, .fields = labels.fields_of(id)};
            whole.push_back({path.found, std::make_shared<Segment>(segment)});
        }
    }
    if (!has_segments) return whole;
    ListFile segments(recordings.beside("segments"));
    return read_segments(segments, paths, labels);
}

}  // namespace fftpipe::lists
