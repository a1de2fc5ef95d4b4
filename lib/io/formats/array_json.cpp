#include "io/formats/array_json.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/limits.hpp"
#include "core/spellings.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t description_version = 1;
constexpr int deepest_nesting = 8;

constexpr Names<Role, 6> role_names{{{"sample", Role::sample},
                                     {"frame", Role::frame},
                                     {"channel", Role::channel},
                                     {"bin", Role::bin},
                                     {"band", Role::band},
                                     {"other", Role::other}}};

template <typename Number>
Json or_null(const std::optional<Number>& value) {
    return value ? Json(*value) : Json();
}

Json transform_to_json(const TransformParameters& parameters) {
    Json json{{"axes", parameters.axes},
              {"lengths", parameters.lengths},
              {"input_sizes", parameters.input_sizes},
              {"signal_length", or_null(parameters.signal_length)},
              {"real", parameters.real},
              {"complex_signal", parameters.complex_signal},
              {"shift", parameters.shift},
              {"norm", name_in(norm_names, parameters.norm)}};
    if (const auto& framing = parameters.framing) {
        json["framing"] = {{"hop", framing->hop},
                           {"window_length", framing->window_length},
                           {"window", framing->window},
                           {"pad", name_in(padding_names, framing->padding)}};
    }
    return json;
}

void require_valid(bool condition, std::string_view key) {
    if (!condition) throw std::invalid_argument(fmt::format("\"{}\" is not valid", key));
}

template <typename Enum, std::size_t Count>
Enum named_at(const Json& json, const char* key, const Names<Enum, Count>& names) {
    const auto value = value_named(names, json.at(key).get<std::string>());
    require_valid(value.has_value(), key);
    return *value;
}

std::uint64_t count_from(const Json& json, const char* key, std::uint64_t least) {
    require_valid(json.is_number_unsigned(), key);
    const auto count = json.get<std::uint64_t>();
    require_valid(count >= least && count <= limits::values, key);
    return count;
}

std::uint64_t count_at(const Json& json, const char* key) {
    return count_from(json.at(key), key, 1);
}

template <typename Number>
std::vector<Number> counts_at(const Json& json, const char* key, std::uint64_t least) {
    require_valid(json.at(key).is_array(), key);
    std::vector<Number> counts;
    for (const Json& each : json.at(key)) counts.push_back(count_from(each, key, least));
    return counts;
}

/// Distinct indexes below `end`.
std::vector<std::size_t> indexes_at(const Json& json, const char* key, std::size_t end) {
    auto indexes = counts_at<std::size_t>(json, key, 0);
    for (const std::size_t index : indexes) {
        require_valid(index < end && std::count(indexes.begin(), indexes.end(), index) == 1, key);
    }
    return indexes;
}

TransformParameters transform_from_json(const Json& json, std::size_t rank) {
    TransformParameters parameters;
    parameters.axes = indexes_at(json, "axes", rank);
    parameters.lengths = counts_at<std::uint64_t>(json, "lengths", 1);
    parameters.input_sizes = counts_at<std::uint64_t>(json, "input_sizes", 1);
    require_valid(!parameters.axes.empty(), "axes");
    require_valid(parameters.lengths.size() == parameters.axes.size(), "lengths");
    require_valid(parameters.input_sizes.size() == parameters.axes.size(), "input_sizes");
    if (!json.at("signal_length").is_null()) parameters.signal_length = count_at(json, "signal_length");
    parameters.real = json.at("real");
    parameters.complex_signal = json.at("complex_signal");
    parameters.shift = json.at("shift");
    parameters.norm = named_at(json, "norm", norm_names);
    if (json.contains("framing")) {
        const Json& framing = json.at("framing");
        parameters.framing = {parameters.lengths.front(), count_at(framing, "window_length"),
                              count_at(framing, "hop"), framing.at("window").get<std::string>(),
                              named_at(framing, "pad", padding_names)};
        require_valid(parameters.axes.size() == 1, "axes");
        require_valid(parameters.framing->window_length <= parameters.lengths.front(), "window_length");
    }
    return parameters;
}

void read_dimensions(const Json& json, ArrayInfo& array) {
    const Json& dimensions = json.at("dimensions");
    require_valid(dimensions.is_array() && !dimensions.empty() && dimensions.size() <= limits::rank + 2,
                  "dimensions");
    std::uint64_t room = limits::values;
    for (const Json& each : dimensions) {
        const bool open_ended = array.dimensions.empty() && each.at("size").is_null();
        const std::uint64_t size = open_ended ? unknown_size : count_at(each, "size");
        if (!open_ended) room /= size;
        array.dimensions.push_back({named_at(each, "role", role_names), size});
        Grid& grid = array.dimensions.back().grid;
        grid.interval = each.value("interval", 0.0);
        grid.first_time = each.value("first_time", 0.0);
        require_valid(grid.interval >= 0, "interval");
    }
    require_valid(room > 0, "dimensions");
    array.numpy_order = indexes_at(json, "numpy_order", array.dimensions.size());
    for (std::size_t index = 0; index < array.dimensions.size(); ++index) {
        require_valid(array.in_shape(index) || array.dimensions[index].size == 1, "numpy_order");
    }
}

ArrayInfo described_array(const Json& json) {
    ArrayInfo array;
    array.type = {named_at(json, "precision", precision_names), json.at("complex")};
    array.layout = named_at(json, "layout", layout_names);
    read_dimensions(json, array);
    if (!json.at("rate").is_null()) array.rate = json.at("rate").get<double>();
    require_valid(array.rate.value_or(1) > 0, "rate");
    array.centre_frequency = json.at("centre_frequency");
    array.full_scale = json.at("full_scale");
    array.value_name = json.value("value_name", array.value_name);
    if (const auto listed = json.value("band_frequencies", std::vector<double>()); !listed.empty()) {
        const auto band = array.find(Role::band);
        require_valid(band && listed.size() == array.dimensions[*band].size, "band_frequencies");
        array.dimensions[band.value_or(0)] = Dimension::bands(listed);
    }
    if (json.contains("transform")) {
        array.parameters = transform_from_json(json.at("transform"), array.rank());
    }
    array.restore_grids();
    return array;
}

}  // namespace

std::string array_to_json(const ArrayInfo& array) {
    Json json{{"version", description_version},
              {"precision", name_in(precision_names, array.type.scalar)},
              {"complex", array.type.complex},
              {"layout", name_in(layout_names, array.layout)},
              {"numpy_order", array.numpy_order},
              {"rate", or_null(array.rate)},
              {"centre_frequency", array.centre_frequency},
              {"full_scale", array.full_scale}};
    for (const Dimension& dimension : array.dimensions) {
        json["dimensions"].push_back(
            {{"role", name_in(role_names, dimension.role)},
             {"size", dimension.size == unknown_size ? Json() : Json(dimension.size)}});
        if (const Grid& grid = dimension.grid; grid.interval != 0)
            json["dimensions"].back().update({{"interval", grid.interval}, {"first_time", grid.first_time}});
        if (!dimension.grid.frequencies.empty()) json["band_frequencies"] = dimension.grid.frequencies;
    }
    if (!array.type.complex) json["value_name"] = array.value_name;
    if (array.parameters) json["transform"] = transform_to_json(*array.parameters);
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

ArrayInfo array_from_json(std::string_view text, const std::string& name) {
    try {
        const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
            if (depth > deepest_nesting) throw std::invalid_argument("it is nested too deeply");
            return true;
        });
        if (const std::uint64_t version = count_at(json, "version"); version > description_version) {
            throw Error(fmt::format("{}: this is version {} of the format. Update fftpipe to read it", name,
                                    version));
        }
        return described_array(json);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error(fmt::format("{}: the parameters are damaged: {:.160}", name,
                                message.substr(message.find(' ') + 1)));
    } catch (const std::invalid_argument& error) {
        throw Error(fmt::format("{}: the parameters are damaged: {}", name, error.what()));
    }
}

std::string parameter_mismatch(const ArrayInfo& array) {
    if (!array.parameters || array.find(Role::band)) return "";
    const TransformParameters& parameters = *array.parameters;
    for (std::size_t i = 0; i < parameters.axes.size(); ++i) {
        const std::uint64_t length = parameters.lengths[i];
        const std::uint64_t bins = parameters.bins(i).size;
        const std::uint64_t size = array.along(parameters.axes[i]).size;
        if (size != bins) {
            return fmt::format("a length of {} gives {} bins, but axis {} has {}", length, bins,
                               parameters.axes[i], size);
        }
    }
    const auto frame = array.find(Role::frame);
    if (!array.type.complex || !frame || !parameters.signal_length) return "";
    const std::uint64_t frames = parameters.frames().frames_of(*parameters.signal_length);
    const std::uint64_t size = array.dimensions[*frame].size;
    if (size == frames || size == unknown_size) return "";
    return fmt::format("{} samples give {} frames, but there are {}", *parameters.signal_length, frames,
                       size);
}

}  // namespace fftpipe
