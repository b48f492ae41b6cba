// Turns the command line into a request, and what comes of it into an exit status.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>

#include "commands.hpp"
#include "help.hpp"
#include "sfumato/names.hpp"
#include "viewer/view.hpp"

namespace sfumato::cli {
namespace {

/// CLI11's own layout differs between versions, and the older ones do not wrap.
std::string format_help(const CLI::App* app, const std::string& /*name*/, CLI::AppFormatMode /*mode*/) {
  std::string usage = app->get_parent() == nullptr ? "COMMAND" : app->get_name();
  std::string page;
  for (const CLI::App* command : app->get_subcommands({})) {
    page += help_entry(command->get_name(), command->get_description());
  }
  for (const CLI::Option* argument : app->get_options(&CLI::Option::get_positional)) {
    usage += " " + argument->get_name(true) + (argument->get_items_expected_max() > 1 ? "..." : "");
    page += help_entry(argument->get_name(true), argument->get_description());
  }
  for (const std::string& group : app->get_groups()) {
    std::string entries;
    for (const CLI::Option* option : app->get_options(&CLI::Option::nonpositional)) {
      if (option->get_group() == group) entries += help_entry(option->get_option_text(), option->get_description());
    }
    if (!entries.empty()) page += fmt::format("\n{}:\n{}", group, entries);
  }
  return fmt::format("{}\n\nUsage: sfumato {} [OPTIONS]\n\n{}\n{}\n", app->get_description(), usage, page,
                     app->get_footer());
}

/// `term` is how --help shows the option: its names, then a space and the form of its value.
template <class T>
CLI::Option* add(CLI::App& app, const std::string& term, T& into, const std::string& help) {
  if constexpr (std::is_same_v<T, bool>) {
    return app.add_flag(term, into, help)->option_text(term);
  } else {
    const std::string names = term.substr(0, term.rfind(' '));
    const auto refuse_empty = [](const std::string& value) { return value.empty() ? "its value is empty" : ""; };
    return app.add_option(names, into, help)->option_text(term)->allow_extra_args(false)->check(refuse_empty);
  }
}

/// The value goes to load() as it was typed, and is checked there just as a scene file's is.
void add_setting(CLI::App& app, const Option& option, std::vector<Override>& overrides) {
  const std::string flag = flag_of(option);
  const auto set = [&overrides, &option, flag](const std::string& value) {
    overrides.push_back({option.name, value, option.type == OptionType::kFlag ? flag : flag + " " + value});
  };
  CLI::Option* added = nullptr;
  if (option.type == OptionType::kFlag) {
    const std::string opposite = "--no-" + flag.substr(2);
    const auto set_flag = [set](std::int64_t sign) { set(sign > 0 ? "true" : "false"); };
    added = app.add_flag_function(flag + ",!" + opposite, set_flag, help_for(option));
    added->option_text(flag + ", " + opposite);
  } else if (option.repeats) {
    const auto set_each = [set](const std::vector<std::string>& values) { std::ranges::for_each(values, set); };
    added = app.add_option_function<std::vector<std::string>>(flag, set_each, help_for(option));
    added->option_text(flag + " " + option.form)->allow_extra_args(false)->group(option.group);
    return;
  } else {
    added = app.add_option_function<std::string>(flag, set, help_for(option));
    added->option_text(flag + " " +
                       (option.form.empty() ? fmt::to_string(fmt::join(option.choices, "|")) : option.form));
  }
  added->group(option.group)->take_last();
  if (option.type == OptionType::kChoices) added->join(',');
}

void add_set(CLI::App& app, std::vector<Override>& overrides) {
  const auto set = [&overrides](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos) {
        throw UsageError{{{"--set " + pair}, "there is no value", "write KEY=VALUE, such as camera.f_stop=2"}};
      }
      overrides.push_back({pair.substr(0, equals), pair.substr(equals + 1), "--set " + pair});
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--set", set,
         "Any key of the scene file, such as camera.position=0,1,4 or object.0.material=gold or "
         "object.NAME.spin=0,90,0. May be repeated.")
      ->option_text("--set KEY=VALUE")
      ->allow_extra_args(false)
      ->group("Scene");
}

CLI::App& add_command(CLI::App& app, const char* name, const char* description, const char* footer) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.footer(footer)->get_help_ptr()->option_text("-h, --help")->group("Options");
  return command;
}

CLI::App& add_render(CLI::App& app, RenderRequest& request) {
  CLI::App& command =
      add_command(app, "render", "Renders a scene file, or a bare model in an automatic studio.", kRenderFooter);
  command
      .add_option("INPUT", request.inputs,
                  "A scene file (.toml), or a model: glTF, GLB, OBJ, PLY, STL, FBX, COLLADA, 3MF or OFF. Options "
                  "win over a scene file's keys. Many inputs give a picture each.")
      ->required();
  add(command, "-o, --output FILE", request.outputs,
      ".png or .jpg for display; .exr, .pfm or .hdr for linear radiance; .mp4 or .gif for a sequence, through "
      "ffmpeg; or a folder. # marks the digits of a frame, and {name} the input's name. May be repeated. Default: "
      "{name}.png.");
  add(command, "--stats FILE", request.stats, "Write the rays, the noise and the seconds of each stage as JSON.");
  add(command, "--metadata FILE", request.metadata, "Write the camera in OpenCV's terms, and the ids' names, as JSON.");
  add(command, "--separate-passes", request.separate_passes, "Give each pass a file of its own, even beside an EXR.");
  add(command, "--edge-map FILE", request.edge_map, "Write the edge map: white where the colour changes.");
  add(command, "--sample-map FILE", request.sample_map, "Write a picture of where the rays went.");
  add(command, "--checkpoint FILE", request.checkpoint,
      "Save progress there, and go on from it if it exists. A larger budget continues a finished render.");
  add(command, "--checkpoint-every SECONDS", request.checkpoint_every,
      fmt::format("The time between checkpoints. Default: {}.", request.checkpoint_every))
      ->check(CLI::Range(0.0, 1e9))
      ->needs("--checkpoint");
  add(command, "-q, --quiet", request.quiet, "Print only warnings and errors.");
  for (const Option& option : options()) add_setting(command, option, request.overrides);
  add_set(command, request.overrides);
  return command;
}

void add_view(CLI::App& app, viewer::ViewRequest& request) {
  CLI::App& command =
      add_command(app, "view", "Shows a live picture in a browser, to set the camera by eye.", viewer::kViewFooter);
  command.add_option("INPUT", request.input, "A scene file or a model.")->required();
  add(command, "--port N", request.port,
      fmt::format("0 is any free port. Default: {} if it is free, and otherwise any.", viewer::kUsualPort))
      ->check(CLI::Range(0, 65535));
  add(command, "--no-open", request.no_open, "Print the address, and start no browser.");
  for (const Option& option : options()) add_setting(command, option, request.overrides);
  add_set(command, request.overrides);
  command.callback([&] { run_view(request); });
}

void add_merge(CLI::App& app, MergeRequest& request) {
  CLI::App& command = add_command(app, "merge", "Joins the parts that render --shard wrote.", kMergeFooter);
  command.add_option("PART", request.parts, "The EXR files of one frame, in any order.")->required();
  add(command, "-o, --output FILE", request.outputs, "The picture to write, in any format. May be repeated.")
      ->required();
  add(command, "--no-denoise", request.no_denoise, "Write the plain mean of the parts.");
  add(command, "-q, --quiet", request.quiet, "Print only warnings and errors.");
  command.callback([&] { run_merge(request); });
}

void add_info(CLI::App& app, InfoRequest& request) {
  CLI::App& command =
      add_command(app, "info", "Lists bounds, triangles, cameras, lights, clips, materials and variants.", kInfoFooter);
  command.add_option("INPUT", request.input, "A scene file or a model.")->required();
  add(command, "--json", request.json, "Print JSON.");
  for (const Option& option : options()) {
    if (option.at_load || option.name == "clip" || option.name == "at") {
      add_setting(command, option, request.overrides);
    }
  }
  add_set(command, request.overrides);
  command.callback([&] { run_info(request); });
}

void add_compare(CLI::App& app, CompareRequest& request) {
  CLI::App& command = add_command(app, "compare", "Prints the error between two pictures.", kCompareFooter);
  command.add_option("PICTURE", request.picture, "A PNG, JPEG, WebP, EXR, PFM or HDR file.")->required();
  command.add_option("REFERENCE", request.reference, "What it should be, at the same size.")->required();
  add(command, "-o, --output, --map FILE", request.map,
      "Write a map of the error: black at 0, blue at 0.01, red at 0.04, yellow at 0.09 and white from 0.16.");
  add(command, "--json", request.json, "Print JSON.");
  command.callback([&] { run_compare(request); });
}

void add_pattern(CLI::App& app, PatternRequest& request) {
  CLI::App& command = add_command(
      app, "pattern", "Draws a sample pattern, its spectrum, and a zone plate sampled with it.", kPatternFooter);
  const Names names = choices_of(Sampler{});
  command.add_option("NAME", request.name, fmt::format("One of {}.", fmt::join(names, ", ")))
      ->required()
      ->check(CLI::IsMember(names));
  add(command, "-o, --output FILE", request.output, "The picture to write. Default: NAME.png.");
  add(command, "--count N", request.count, fmt::format("Points in the pattern. Default: {}.", request.count))
      ->check(CLI::Range(1, 1 << 16));
  add(command, "--size N", request.size, fmt::format("Pixels along each panel's side. Default: {}.", request.size))
      ->check(CLI::Range(16, 4096));
  add(command, "--seed N", request.seed, "Another seed gives other points. Default: 0.");
  command.callback([&] { run_pattern(request); });
}

UsageError usage_error(const CLI::App& app, const CLI::ParseError& error) {
  if (app.get_subcommands().empty()) {
    return UsageError{{.problem = "the first word must be a command",
                       .remedy = "write 'sfumato render INPUT', or see 'sfumato --help'"}};
  }
  const CLI::App& command = *app.get_subcommands().front();
  const std::vector<std::string> unknown = command.remaining();
  if (unknown.empty() || !unknown.front().starts_with('-') || unknown.front() == "--") {
    return UsageError{{.problem = error.what(), .remedy = fmt::format("see 'sfumato {} --help'", command.get_name())}};
  }
  Names flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  const std::string flag = unknown.front().substr(0, unknown.front().find('='));
  return UsageError{{.problem = fmt::format("unknown option '{}'", flag), .remedy = suggest_flag(flag, flags)}};
}

}  // namespace

ExitStatus run(int argc, char** argv, Communicator* communicator) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error like a full disk
  CLI::App app{"Sfumato, a distribution ray tracer.", "sfumato"};
  app.formatter_fn(format_help)->footer(kProgramFooter)->require_subcommand(0, 1);
  app.option_defaults()->group("Options");
  app.set_help_flag("-h,--help", "Print this help.")->option_text("-h, --help");
  app.set_version_flag("--version", "sfumato " SFUMATO_VERSION)
      ->option_text("--version")
      ->description("Print the version.");

  ExitStatus status = kDone;
  RenderRequest render{.communicator = communicator};
  MergeRequest merge;
  viewer::ViewRequest view;
  InfoRequest info;
  CompareRequest compare;
  PatternRequest pattern;
  add_render(app, render).callback([&] { status = run_render(render); });
  if (communicator == nullptr) {
    add_view(app, view);
    add_merge(app, merge);
    add_info(app, info);
    add_compare(app, compare);
    add_pattern(app, pattern);
  }

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      if (render.leads()) fmt::print(stderr, "{}", app.help());
      return kWrongUsage;
    }
  } catch (const CLI::Success& request_for_text) {
    if (render.leads()) app.exit(request_for_text);
  } catch (const CLI::ParseError& error) {
    throw usage_error(app, error);
  }
  if (std::fflush(stdout) != 0) throw Error{{.problem = "cannot write to standard output"}};
  return status;
}

}  // namespace sfumato::cli
