// The only file that sees CLI11.
#include "shell/parser.hpp"

#include <CLI/CLI.hpp>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"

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
        if (!command_) refuse("a command is missing. Choose from" + command_names_);
        return std::move(command_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        throw UsageError(cause + "; see '" + path_ + " --help'");
    }

    /// Only the first is named, as the others may be its values.
    [[noreturn]] void refuse_argument(const std::vector<std::string>& unexpected) const {
        const std::string& first = unexpected.front() == "--" ? unexpected.back() : unexpected.front();
        if (first.starts_with('-') && first != "-") refuse("there is no option " + first);
        if (!command_) refuse("'" + first + "' is not a command. Choose from" + command_names_);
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
        for (const Option& option : options.options()) add(app, option);
    }

    void add_subcommands(CLI::App& app, const CommandEntry& entry) {
        command_names_.clear();
        app.require_subcommand(0, 1);
        for (const CommandEntry& child : entry.subcommands) {
            command_names_ += " " + child.text.name;
            CLI::App* const subcommand = app.add_subcommand(child.text.name, child.text.summary);
            subcommand->group("Commands");
            subcommand->preparse_callback(
                [this, subcommand, &child](std::size_t) { enter(*subcommand, child); });
        }
    }

    void add(CLI::App& app, const Option& option) {
        if (option.value_name.empty()) {
            app.add_flag_callback(
                   option.names, [this, option] { set(option, ""); }, option.help)
                ->group(option.group);
            return;
        }
        const auto set_all = [this, option](const CLI::results_t& values) {
            for (const std::string& value : values) set(option, value);
            return true;
        };
        CLI::Option* const added = app.add_option(option.names, set_all, option.help);
        added->group(option.group)->required(option.required);
        added->option_text(option.is_operand() ? " " : option.value_name);
        if (option.repeats) {
            added->expected(1, -1)->allow_extra_args();
        } else if (!option.is_operand()) {
            added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        }
    }

    void set(const Option& option, const std::string& value) {
        try {
            option.set(value);
            option.check();
        } catch (const UsageError& error) {
            throw UsageError(split_list(option.names).back() + " " + value + ": " + error.what());
        }
        invocation_.given[option.names] = value;
    }

    Invocation& invocation_;
    std::unique_ptr<Command> command_;
    /// The words that name the command so far.
    std::string path_;
    std::string command_names_;
};

}  // namespace

std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv, Invocation& invocation) {
    spell_settings_with(as_option);
    return Parser(invocation).parse(argc, argv);
}

}  // namespace fftpipe
