#include "sfumato/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "commands.hpp"
#include "sfumato/json.hpp"
#include "sfumato/names.hpp"

namespace sfumato::cli {
namespace {

std::string to_json(double number) { return json::number(number); }
std::string to_json(const std::string& name) { return json::string(name); }

std::string to_json(const CameraInfo& camera) {
  return json::object({{"name", json::string(camera.name)},
                       {"projection", json::string(name_of(camera.view.projection))},
                       {"height", json::number(camera.view.height)},
                       {"aspect", json::number(camera.view.aspect)}});
}

std::string to_json(const LightInfo& light) {
  return json::object({{"name", json::string(light.name)},
                       {"type", json::string(name_of(light.lamp.type))},
                       {"strength", json::number(light.lamp.strength)}});
}

std::string to_json(const ClipInfo& clip) {
  return json::object({{"name", json::string(clip.name)}, {"duration", json::number(clip.duration)}});
}

template <class List>
std::string list_to_json(const List& list) {
  std::vector<std::string> items(list.size());
  std::ranges::transform(list, items.begin(), [](const auto& item) { return to_json(item); });
  return json::array(items);
}

void print_json(const Info& info) {
  std::string bounds = "null";
  if (info.bounds) {
    bounds = json::object({{"min", list_to_json(info.bounds->front())}, {"max", list_to_json(info.bounds->back())}});
  }
  fmt::print("{}", json::document({
                       {"bounds", bounds},
                       {"triangles", fmt::to_string(info.triangles)},
                       {"lines", fmt::to_string(info.lines)},
                       {"points", fmt::to_string(info.points)},
                       {"shapes", fmt::to_string(info.shapes)},
                       {"cameras", list_to_json(info.cameras)},
                       {"lights", list_to_json(info.lights)},
                       {"clips", list_to_json(info.clips)},
                       {"materials", list_to_json(info.materials)},
                       {"variants", list_to_json(info.variants)},
                   }));
}

/// A name in quotes, with anything that a terminal would act on escaped.
std::string to_text(const std::string& name) { return name.empty() ? "(no name)" : json::string(name); }

std::string to_text(const CameraInfo& camera) {
  const char* unit = camera.view.projection == Projection::kOrthographic ? "m" : "degrees";
  return fmt::format("{}: {}, {:.4g} {} high", to_text(camera.name), name_of(camera.view.projection),
                     camera.view.height, unit);
}

std::string to_text(const LightInfo& light) {
  return fmt::format("{}: {}, strength {:.5g}", to_text(light.name), name_of(light.lamp.type), light.lamp.strength);
}

std::string to_text(const ClipInfo& clip) { return fmt::format("{}: {:.4g} s", to_text(clip.name), clip.duration); }

void print_row(std::string_view heading, std::string_view text) { fmt::print("{:11}{}\n", heading, text); }

template <class Item>
void print_list(std::string_view heading, const std::vector<Item>& items) {
  if (items.empty()) print_row(heading, "none");
  for (std::size_t i = 0; i < items.size(); ++i) {
    print_row(i == 0 ? heading : "", fmt::format("{} {}", i, to_text(items[i])));
  }
}

void print_text(const Info& info) {
  if (info.bounds) {
    const auto& [low, high] = *info.bounds;
    print_row("Bounds", fmt::format("({:.5g}) to ({:.5g})", fmt::join(low, ", "), fmt::join(high, ", ")));
    print_row("Size", fmt::format("{:.5g} wide, {:.5g} high, {:.5g} deep", high[0] - low[0], high[1] - low[1],
                                  high[2] - low[2]));
  }
  print_row("Triangles", fmt::to_string(info.triangles));
  if (info.lines > 0) print_row("Lines", fmt::to_string(info.lines));
  if (info.points > 0) print_row("Points", fmt::to_string(info.points));
  if (info.shapes > 0) print_row("Shapes", fmt::to_string(info.shapes));
  print_list("Cameras", info.cameras);
  print_list("Lights", info.lights);
  print_list("Clips", info.clips);
  print_list("Materials", info.materials);
  print_list("Variants", info.variants);
}

}  // namespace

void run_info(const InfoRequest& request) {
  const Info info = describe(load(request.input, request.overrides));
  if (request.json) {
    print_json(info);
  } else {
    print_text(info);
  }
}

}  // namespace sfumato::cli
