#pragma once
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>
namespace fftpipe {
inline double knob(const char* name, double value) {
    const char* text = std::getenv((std::string("K_") + name).c_str());
    return text ? std::atof(text) : value;
}
inline std::vector<unsigned> knob_list(const std::string& name) {
    const char* text = std::getenv(("K_" + name).c_str());
    std::vector<unsigned> list;
    std::stringstream in(text ? text : "");
    for (std::string each; std::getline(in, each, 'x');) list.push_back(std::stoi(each));
    return list;
}
}  // namespace fftpipe
