#include "sfumato/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "io/file.hpp"
#include "sfumato/load.hpp"
#include "sfumato/output.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

constexpr const char* kPreface = R"(# Options

Each option of `sfumato render` is also a key of the [scene file](scene-file.md), in the table shown, with `_` for
`-`. The command line wins. A flag has an opposite, such as `--no-denoise`, and is `true` or `false` in a file.
The options that name a file to write are under [commands](commands.md#render).

<!-- Made from src/io/scene_file/settings_table.cpp: run scene_file_test with SFUMATO_UPDATE_DOCS=1. -->
)";

std::string row_of(const Option& option) {
  std::string usage = flag_of(option) + (option.form.empty() ? "" : " ");
  for (const char c : option.form) usage += c == '|' ? "\\|" : std::string(1, c);
  const std::string table = option.table.empty() ? "" : fmt::format("`[{}]`", option.table);
  const std::string values =
      option.choices.empty() ? to_string(option.limits) : fmt::format("`{}`", fmt::join(option.choices, "`, `"));
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", usage, table, values, option.default_value, option.help);
}

std::string reference_page() {
  std::string page = kPreface;
  std::string group;
  for (const Option& option : options()) {
    if (option.group != group) {
      page += fmt::format("\n## {}\n\n| Option | Table | Values | Default | Meaning |\n|---|---|---|---|---|\n",
                          option.group);
    }
    group = option.group;
    page += row_of(option);
  }
  return page;
}

TEST(Options, TheReferencePageIsCurrent) {
  if (std::getenv("SFUMATO_UPDATE_DOCS") != nullptr) write_file(SFUMATO_OPTIONS_PAGE, reference_page());
  EXPECT_EQ(read_file(SFUMATO_OPTIONS_PAGE), reference_page()) << "run this test with SFUMATO_UPDATE_DOCS=1";
}

TEST(Options, EachChoiceIsAKeyOfItsTableAndAnOverride) {
  test::Scratch scratch;
  for (const Option& option : options()) {
    if (option.table.empty()) continue;
    for (const std::string& choice : option.choices) {
      const auto file = scratch.write("scene.toml", fmt::format("{}.{} = '{}'", option.table, option.name, choice));
      EXPECT_NO_THROW(load(file)) << option.name;
      EXPECT_NO_THROW(load(file, {{option.name, choice}})) << option.name;
      EXPECT_THROW(load(file, {{option.name, choice + "s"}}), UsageError) << option.name;
    }
  }
}

TEST(Options, LimitsAreEnforced) {
  test::Scratch scratch;
  const auto file = scratch.write("scene.toml", "");
  for (const Option& option : options()) {
    if (to_string(option.limits).empty()) continue;
    const Override below{option.name, fmt::to_string(option.limits.least - 1)};
    EXPECT_THROW(load(file, {below}), UsageError) << option.name;
  }
}

}  // namespace
}  // namespace sfumato
