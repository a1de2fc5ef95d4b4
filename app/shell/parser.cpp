// The only file that sees CLI11.
#include "shell/parser.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "shell/suggestions.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t help_column = 30;

std::string examples_of(const CommandText& text) {
    std::string lines = text.examples.empty() ? "" : "Examples:";
    for (const std::string& example : text.examples) lines += "\n  " + example;
    return lines;
}

/// The setting top_db is the option --top-db.
std::string as_option(std::string_view name) {
    if (name == "output") return "-o";
    if (name == "pipe") return "-p";
    std::string option = (name.size() == 1 ? "-" : "--") + std::string(name);
    std::ranges::replace(option, '_', '-');
    return option;
}

class Parser {
public:
    explicit Parser(Invocation& invocation) : invocation_(invocation) {}

    std::unique_ptr<Command> parse(int argc, const char* const* argv) {
        const CommandEntry program = all_commands();
        CLI::App app(program.text.summary, program.text.name);
        app.get_formatter()->column_width(help_column);
        app.get_formatter()->label("SUBCOMMAND", "COMMAND");
        app.set_help_flag("-h,--help", "Show this help");
        app.set_version_flag("--version", "fftpipe " FFTPIPE_VERSION, "Show the version");
        enter(app, program);
        try {
            app.parse(argc, argv);
        } catch (const CLI::Success& request) {
            app.exit(request);
            return nullptr;
        } catch (const CLI::ExtrasError&) {
            refuse_argument(app.remaining(true));
        } catch (const CLI::ArgumentMismatch& error) {
            refuse(split_list(error.what(), ':').front() + " needs a value");
        } catch (const CLI::ParseError& error) {
            refuse(error.what());
        }
        if (!command_) refuse("a command is missing. " + choice_of_commands());
        return std::move(command_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        throw UsageError(cause + "; see '" + path_ + " --help'");
    }

    std::string choice_of_commands() const {
        return fmt::format("Choose from {}", fmt::join(command_names_, " "));
    }

    /// Only the first is named, as the others may be its values.
    [[noreturn]] void refuse_argument(const std::vector<std::string>& unexpected) const {
        const std::string& first = unexpected.front() == "--" ? unexpected.back() : unexpected.front();
        const bool is_option = first.starts_with('-') && first != "-";
        if (is_option || !command_) {
            const std::string fault = fmt::format(
                fmt::runtime(is_option ? "there is no option {}" : "'{}' is not a command"), first);
            if (const auto meant = likely_meant(first, is_option ? option_names_ : command_names_))
                throw UsageError(fmt::format("{}; did you mean {}?", fault, *meant));
            refuse(is_option ? fault : fault + ". " + choice_of_commands());
        }
        refuse("'" + first + "' is one argument too many. For many inputs, use 'fftpipe batch'");
    }

    /// Declares a command only once it has been named, since declaring them all would slow every start.
    void enter(CLI::App& app, const CommandEntry& entry) {
        path_ += (path_.empty() ? "" : " ") + entry.text.name;
        app.footer(examples_of(entry.text));
        OptionList options;
        if (entry.make) {
            command_ = entry.make();
            command_->declare(options);
        } else {
            add_subcommands(app, entry);
        }
        declare_general_options(options, invocation_);
        option_names_ = {"--help"};
        for (const Option& option : options.options()) {
            add(app, option)->group(option.hidden ? "" : option.group);
            if (!option.hidden && !option.is_operand())
                option_names_.push_back(split_list(option.names).back());
        }
    }

    void add_subcommands(CLI::App& app, const CommandEntry& entry) {
        command_names_.clear();
        app.require_subcommand(0, 1);
        for (const CommandEntry& child : entry.subcommands) {
            command_names_.push_back(child.text.name);
            CLI::App* const subcommand = app.add_subcommand(child.text.name, child.text.summary);
            subcommand->group("Commands");
            subcommand->preparse_callback(
                [this, subcommand, &child](std::size_t) { enter(*subcommand, child); });
        }
    }

    CLI::Option* add(CLI::App& app, const Option& option) {
        if (option.value_name.empty())
            return app.add_flag_callback(
                option.names, [this, option] { set(option, ""); }, option.help);
        const auto set_all = [this, option](const CLI::results_t& values) {
            for (const std::string& value : values) set(option, value);
            return true;
        };
        CLI::Option* const added = app.add_option(option.names, set_all, option.help);
        added->required(option.required);
        added->option_text(option.is_operand() ? " " : option.value_name);
        if (option.repeats) {
            added->expected(1, -1)->allow_extra_args();
        } else if (!option.is_operand()) {
            added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        }
        return added;
    }

    void set(const Option& option, const std::string& value) {
        option.take(value);
        invocation_.given[option.names] = value;
    }

    Invocation& invocation_;
    std::unique_ptr<Command> command_;
    /// The words that name the command so far.
    std::string path_;
    std::vector<std::string> command_names_;
    std::vector<std::string> option_names_;
};

}  // namespace

std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv, Invocation& invocation) {
    spell_settings_with(as_option);
    return Parser(invocation).parse(argc, argv);
}

}  // namespace fftpipe
