#include "sfumato/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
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

<!-- Made from src/scene/schema/tables.hpp: run scene_file_test with SFUMATO_UPDATE_DOCS=1. -->
)";

std::string values_of(const Option& key) {
  return key.choices.empty() ? to_string(key.limits) : fmt::format("`{}`", fmt::join(key.choices, "`, `"));
}

std::string row_of(const Option& option) {
  std::string usage = flag_of(option) + (option.form.empty() ? "" : " ");
  for (const char c : option.form) usage += c == '|' ? "\\|" : std::string(1, c);
  const std::string table = option.table.empty() ? "" : fmt::format("`[{}]`", option.table);
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", usage, table, values_of(option), option.default_value,
                     option.help);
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

/// The keys of a part, but for the options and the placing keys, which have tables of their own.
std::string table_of(const std::string& part) {
  const auto keys = keys_by_part();
  std::string table = "| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
  for (const Option& key : keys.at(part)) {
    const bool places = std::ranges::count(keys.at("Placement"), key.help, &Option::help) > 0;
    if (!key.group.empty() || (places && part != "Placement")) continue;
    const std::string kinds = key.only_for.empty() ? "" : fmt::format(" ({})", key.only_for);
    const std::string excludes = key.excludes.empty() ? "" : fmt::format(" In place of `{}`.", key.excludes);
    table += fmt::format("| `{}`{}{} | {} | {} | {}{} |\n", key.name, key.takes_texture ? "\\*" : "", kinds,
                         values_of(key), key.default_value, key.help, excludes);
  }
  return table;
}

void expect_page(const std::string& name, const std::string& text) {
  const std::filesystem::path file = std::filesystem::path{SFUMATO_DOCS} / name;
  if (std::getenv("SFUMATO_UPDATE_DOCS") != nullptr) write_file(file, text);
  EXPECT_EQ(read_file(file), text) << "run this test with SFUMATO_UPDATE_DOCS=1";
}

/// Each part's table follows a comment that names the part, and runs to the next empty line.
void expect_tables(const std::string& name, const std::vector<std::string>& parts) {
  std::string page = read_file(std::filesystem::path{SFUMATO_DOCS} / name);
  for (const std::string& part : parts) {
    const std::string marker = fmt::format("<!-- Made from the schema of {}. -->\n\n", part);
    ASSERT_NE(page.find(marker), std::string::npos) << marker;
    const std::size_t start = page.find(marker) + marker.size();
    page.replace(start, page.find("\n\n", start) + 1 - start, table_of(part));
  }
  expect_page(name, page);
}

TEST(Options, TheReferencePagesAreCurrent) {
  expect_page("options.md", reference_page());
  expect_tables("scene-file.md", {"Camera", "Environment", "Material", "Object", "Light"});
  expect_tables("motion.md", {"Placement"});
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
