// Describes each setting once, for the scene file, the command line, its help and the reference page.
#include "io/scene_file/settings_table.hpp"

#include <fmt/format.h>

#include <functional>
#include <type_traits>
#include <utility>

#include "io/scene_file/convert.hpp"
#include "io/scene_file/to_data.hpp"
#include "sfumato/options.hpp"
#include "util/suggest.hpp"

namespace sfumato {
namespace scene_file {
namespace {

struct Row {
  Option option;
  std::function<void(const Value&, const Limits&, Scene&)> read{};
  std::function<Entry::Data(const Scene&)> value{};
};

template <class T>
using Converter = void (*)(const Value&, T&, const Limits&);

void convert_size(const Value& value, std::optional<Size>& into, const Limits& limits) {
  const auto [width, height] = to_numbers<int, 2>(value, limits, Count::kOneForAll, "xX,");
  into = Size{width, height};
  if (const auto fault = fault_of_area(*into)) fail(value.place, fault->problem, fault->remedy);
}

void convert_frames(const Value& value, std::optional<std::array<int, 2>>& into, const Limits& limits) {
  into = to_numbers<int, 2>(value, limits, Count::kOneForAll, ":,");
  if (into->back() < into->front()) fail(value.place, "the last frame comes before the first", "swap them");
}

void convert_shard(const Value& value, std::optional<std::array<int, 2>>& into, const Limits& limits) {
  into = to_numbers<int, 2>(value, limits, Count::kExact, "/,");
  if (into->front() >= into->back()) fail(value.place, "there is no such part", "in I/N, count I from 0 to N - 1");
}

void convert_shutter(const Value& value, std::optional<Double2>& into, const Limits& limits) {
  into = to_numbers<double, 2>(value, limits, Count::kOneForAll);
  if (to_items(value).size() == 1) into->front() = 0;
  if (into->back() < into->front()) {
    fail(value.place, "the shutter closes before it opens", "give how long it is open, or when it opens and closes");
  }
}

void convert_view(const Value& value, std::optional<Double2>& into, const Limits& limits) {
  if (to_items(value).size() == 1 && !parse_number(value.word)) {
    constexpr std::array<Double2, 5> kSides{{{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}}};
    into = kSides[to_choice(value, {"front", "back", "left", "right", "top"})];
    return;
  }
  convert(value, into, limits);
  if (std::abs(into->back()) > 90) fail(value.place, "the elevation must be from -90 to 90", "give the azimuth first");
}

/// OpenCV may leave out k3.
void convert_distortion(const Value& value, std::optional<Distortion>& into, const Limits& limits) {
  if (to_items(value).size() != 4) return convert(value, into, limits);
  std::ranges::copy(to_numbers<double, 4>(value, limits, Count::kExact), into.emplace().begin());
}

/// Fills in what follows from a field's type and its first value.
template <class T>
void describe(Option& option, const T& initial) {
  if constexpr (Named<T>) {
    option.type = OptionType::kChoice;
    option.choices = choices_of(initial);
    option.default_value = name_of(initial);
  } else if constexpr (std::is_same_v<T, bool>) {
    option.type = OptionType::kFlag;
    option.default_value = initial ? "on" : "off";
  } else if constexpr (std::is_arithmetic_v<T>) {
    option.type = std::is_integral_v<T> ? OptionType::kInteger : OptionType::kNumber;
    option.default_value = fmt::to_string(initial);
  } else if constexpr (std::is_same_v<T, Color>) {
    option.type = OptionType::kColor;
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    option.type = OptionType::kPath;
  } else if constexpr (std::is_same_v<T, Double3> || std::is_same_v<T, Double4> || std::is_same_v<T, Distortion>) {
    option.type = OptionType::kNumbers;
  } else {
    option.type = std::is_same_v<T, std::string> ? OptionType::kName : OptionType::kPair;
  }
}

template <class E>
void describe(Option& option, const std::set<E>& /*initial*/) {
  option.type = OptionType::kChoices;
  option.choices = choices_of(E{});
}

template <class T>
void describe(Option& option, const std::optional<T>& /*initial*/) {
  const std::string words = option.default_value;
  describe(option, T{});
  option.default_value = words;
}

template <class T>
auto& field_of(auto& scene, T Settings::* field) {
  return scene.settings.*field;
}
template <class T>
auto& field_of(auto& scene, T Camera::* field) {
  return scene.camera.*field;
}

/// Gathers rows under the group and the scene file's table that were last named.
struct Rows {
  std::vector<Row> all{};
  std::string group{};
  std::string table{};

  template <class Owner, class T>
  void add(T Owner::* field, Option option, std::type_identity_t<Converter<T>> converter = convert) {
    option.group = group;
    option.table = table;
    describe(option, Owner{}.*field);
    const auto read_into = [=](const Value& value, const Limits& limits, Scene& scene) {
      converter(value, field_of(scene, field), limits);
    };
    all.push_back({std::move(option), read_into, [=](const Scene& scene) { return to_data(field_of(scene, field)); }});
  }

  /// An option with no key of its own: see key_for().
  void add_shorthand(Option option) {
    option.group = group;
    all.push_back({std::move(option)});
  }

  /// A key that governs the loading, and that a scene does not keep.
  void add_for_loading(Option option) {
    option.table = table;
    add_shorthand(std::move(option));
  }
};

// clang-format off
void add_picture(Rows& rows) {
  rows.group = "Picture";
  rows.table = "image";
  rows.add(&Settings::size, {.name = "size", .form = "WxH", .limits = range::kSize,
      .default_value = "1280x720, or the shape of a model's own camera", .help = "Width and height in pixels."},
      convert_size);
  rows.add(&Settings::exposure, {.name = "exposure", .form = "STOPS", .limits = range::kExposure,
      .help = "Each stop doubles the brightness of a PNG or JPEG."});
  rows.add(&Settings::tonemap, {.name = "tonemap",
      .help = "How light too bright for a screen is shown. neutral (Khronos PBR Neutral) keeps colours true, agx "
              "fades them toward white as film does, and none clips."});
  rows.add(&Settings::filter, {.name = "filter", .default_value = "blackman-harris; box with edges or classic",
      .help = "How a pixel's rays are spread about its centre."});
  rows.add(&Settings::transparent, {.name = "transparent",
      .help = "The environment lights the scene but is not drawn. The studio's floor keeps its shadow."});
  rows.add(&Settings::background, {.name = "background", .form = "COLOUR", .limits = kUnit,
      .help = "The colour to show in place of the environment: '#rrggbb', or linear R,G,B, or one number."});
}

void add_quality(Rows& rows) {
  rows.group = "Quality";
  rows.table = "render";
  rows.add(&Settings::samples, {.name = "samples", .form = "N", .limits = range::kSamples,
      .default_value = "enough for a clean picture; 16 with edges or classic",
      .help = "Camera rays a pixel: on average with adaptive auto, at each edge pixel with edges, exactly with off. "
              "Of samples, noise and time, the first one reached ends the render."});
  rows.add(&Settings::noise, {.name = "noise", .form = "X", .limits = range::kNoise,
      .help = "Stop when the RMS error of displayed values, before denoising, is this low. 0.01 is 40 dB."});
  rows.add(&Settings::time, {.name = "time", .form = "SECONDS", .limits = kPositive, .help = "Stop by then."});
  rows.add(&Settings::denoise, {.name = "denoise", .default_value = "on; off with edges or classic",
      .help = "Remove what noise is left, with Open Image Denoise."});
  rows.add(&Settings::bounces, {.name = "bounces", .form = "N", .limits = range::kBounces,
      .help = "The most surfaces at which light scatters on its way to the camera. 1 is direct light."});
  rows.add(&Settings::clamp, {.name = "clamp", .form = "X", .limits = kPositive,
      .help = "Limit the radiance of one sample. This removes sparkles, and darkens the picture."});
  rows.add(&Settings::passes, {.name = "passes", .form = "NAME,...",
      .help = "Also make these: as layers of an EXR, or as files beside any other picture."});
}

void add_studio(Rows& rows) {
  rows.group = "Studio and models";
  rows.table = "render";
  rows.add(&Settings::studio, {.name = "studio",
      .help = "Soft light, a backdrop and a floor that takes the shadow. auto adds it where nothing lights the scene."});
  rows.add(&Settings::look, {.name = "look",
      .help = "The kind of studio: soft lamps, sun and sky, pure white for papers, or all in one matte material."});
  rows.add_shorthand({.name = "environment", .type = OptionType::kPath, .form = "FILE",
      .help = "Light the scene with an equirectangular map (.hdr or .exr). Sets environment.file."});
  rows.add(&Settings::view, {.name = "view", .form = "AZIMUTH,ELEVATION",
      .help = "Frame the geometry from this many degrees round from +Z toward +X, and up; or from the front, back, "
              "left, right or top."},
      convert_view);
  rows.add_shorthand({.name = "up", .type = OptionType::kChoice, .choices = choices_of(UpAxis{}),
      .default_value = "what is usual for its format", .help = "The axis of a bare model that points up."});
  rows.add_for_loading({.name = "allow", .type = OptionType::kPath, .form = "FOLDER",
      .help = "Let models read textures and buffers in and below this folder, as well as beside themselves. May be "
              "repeated."});
  rows.add(&Settings::camera, {.name = "camera", .form = "NAME", .default_value = "the first",
      .help = "Look through this camera of a model's own, by name or number."});
  rows.add(&Settings::clip, {.name = "clip", .form = "NAME", .default_value = "the first",
      .help = "Play this animation of a model's own, by name or number."});
  rows.add(&Settings::variant, {.name = "variant", .form = "NAME",
      .help = "Use this set of a model's materials, by name or number."});
}

void add_camera(Rows& rows) {
  rows.group = "Camera";
  rows.table = "camera";
  rows.add(&Camera::focal_length, {.name = "focal_length", .form = "MM", .limits = kPositive,
      .default_value = "50, or that of a model's own camera", .help = "A longer lens sees a narrower view."});
  rows.add(&Camera::sensor_width, {.name = "sensor_width", .form = "MM", .limits = kPositive,
      .help = "The sensor spans the picture's width."});
  rows.add(&Camera::projection, {.name = "projection", .default_value = "perspective, or that of a model's own camera",
      .help = "orthographic keeps parallel lines parallel, and panorama sees all round."});
  rows.add(&Camera::view_width, {.name = "view_width", .form = "METRES", .limits = kPositive,
      .help = "How much an orthographic picture takes in from side to side."});
  rows.add(&Camera::f_stop, {.name = "f_stop", .form = "N", .limits = kPositive, .default_value = "a pinhole",
      .help = "Depth of field. The lens is the focal length over N wide, so 1.4 blurs much and 16 little."});
  rows.add_shorthand({.name = "focus", .form = "METRES|NAME", .default_value = "what the camera looks at",
      .help = "The distance or the object that is sharp. Sets camera.focus_distance or camera.focus_on."});
  rows.add(&Camera::blades, {.name = "blades", .form = "N", .limits = range::kBlades,
      .help = "The sides of the aperture, and so of blurred highlights: 3 or more, or 0 for round."});
  rows.add(&Camera::shutter, {.name = "shutter", .form = "SECONDS|OPEN,CLOSE",
      .default_value = "0; half a frame in a sequence",
      .help = "Motion blur. How long the shutter is open, such as 1/50, or when it opens and closes after the "
              "frame's time."},
      convert_shutter);
  rows.add(&Camera::shutter_curve, {.name = "shutter_curve",
      .help = "box opens and closes at once; triangle does so gradually, and streaks fade at their ends."});
  rows.add(&Camera::rolling_shutter, {.name = "rolling_shutter", .form = "SECONDS", .limits = kNotNegative,
      .help = "How much later the bottom row is exposed than the top."});
  rows.add(&Camera::intrinsics, {.name = "intrinsics", .form = "FX,FY,CX,CY", .limits = range::kIntrinsics,
      .help = "OpenCV's camera matrix, in pixels of the given size. The centre of the top left pixel is 0,0."});
  rows.add(&Camera::distortion, {.name = "distortion", .form = "K1,K2,P1,P2,K3", .limits = range::kDistortion,
      .help = "OpenCV's distortion coefficients."},
      convert_distortion);
  rows.add(&Camera::rvec, {.name = "rvec", .form = "X,Y,Z",
      .help = "OpenCV's rotation from the world to the camera: its axis times its angle in radians."});
  rows.add(&Camera::tvec, {.name = "tvec", .form = "X,Y,Z",
      .help = "OpenCV's translation from the world to the camera, in metres."});
}

void add_animation(Rows& rows) {
  rows.group = "Animation";
  rows.table = "render";
  rows.add(&Settings::at, {.name = "at", .form = "SECONDS", .help = "The moment to show."});
  rows.add(&Settings::frames, {.name = "frames", .form = "A:B", .limits = range::kFrames,
      .help = "Render a sequence, from frame A to frame B inclusive. Frame k is at k / fps seconds."},
      convert_frames);
  rows.add(&Settings::turntable, {.name = "turntable", .form = "N", .limits = range::kTurntable,
      .help = "Render one full turn in N frames."});
  rows.add(&Settings::fps, {.name = "fps", .form = "N", .limits = kPositive, .help = "Frames a second."});
}

void add_method(Rows& rows) {
  rows.group = "Method";
  rows.table = "render";
  rows.add(&Settings::without, {.name = "without", .form = "EFFECT,...",
      .help = "Make these effects sharp. motion is then held at the middle of the shutter."});
  rows.add(&Settings::method, {.name = "method",
      .help = "path follows all light. classic is the recipe of Cook, Porter and Carpenter, which passes none between "
              "matte surfaces."});
  rows.add(&Settings::shadow_rays, {.name = "shadow_rays", .form = "N", .limits = range::kRays,
      .default_value = "1; 4 with classic", .help = "Rays toward the lights, at the first surface that is lit."});
  rows.add(&Settings::gloss_rays, {.name = "gloss_rays", .form = "N", .limits = range::kRays,
      .default_value = "1; 4 with classic", .help = "Rays about the mirror direction, at the first glossy surface."});
  rows.add(&Settings::transmission_rays, {.name = "transmission_rays", .form = "N", .limits = range::kRays,
      .default_value = "1; 4 with classic", .help = "Rays about the refracted direction, at the first glass."});
  rows.add(&Settings::sampler, {.name = "sampler",
      .help = "The pattern of the samples, in the pixel and in every other dimension."});
  rows.add(&Settings::lens, {.name = "lens",
      .help = "thin sends rays from points on a lens. cone spreads them from the eye, and is wrong at silhouettes."});
  rows.add(&Settings::adaptive, {.name = "adaptive",
      .help = "Where rays go. auto: where they lower the error most. edges: one to each pixel, then more where the "
              "colour changes. off: the same number everywhere."});
  rows.add(&Settings::edge_threshold, {.name = "edge_threshold", .form = "X", .limits = kUnit,
      .help = "The step in a displayed channel, between neighbouring pixels, that counts as an edge."});
  rows.add(&Settings::mask, {.name = "mask", .form = "FILE",
      .help = "Use this picture as the edge map of adaptive edges: white pixels get more rays."});
  rows.add(&Settings::seed, {.name = "seed", .form = "N", .limits = kNotNegative,
      .help = "Another seed gives other noise. One seed gives the same pixels on any number of threads."});
  rows.add(&Settings::threads, {.name = "threads", .form = "N", .limits = range::kThreads,
      .default_value = "one for each core allowed", .help = "Threads to load and render with."});
  rows.add(&Settings::shard, {.name = "shard", .form = "I/N", .limits = range::kShard,
      .help = "Render part I of N, counted from 0: an EXR of the whole frame, with its own samples and 1/N of the "
              "budget. The merge command joins the parts."},
      convert_shard);
}
// clang-format on

const std::vector<Row>& rows() {
  static const std::vector<Row> table = [] {
    Rows gathered;
    for (const auto add : {add_picture, add_quality, add_studio, add_camera, add_animation, add_method}) add(gathered);
    return gathered.all;
  }();
  return table;
}

}  // namespace

void read_options(Table& table, std::string_view table_name, Scene& scene) {
  for (const Row& row : rows()) {
    if (row.option.table != table_name) continue;
    const Value* value = table.find(row.option.name);
    if (value != nullptr && row.read) row.read(*value, row.option.limits, scene);
  }
}

Entries option_values(std::string_view table_name, const Scene& scene) {
  Entries entries;
  for (const Row& row : rows()) {
    if (row.option.table == table_name && row.value) entries.push_back({row.option.name, row.value(scene)});
  }
  return entries;
}

}  // namespace scene_file

const std::vector<Option>& options() {
  static const std::vector<Option> all = [] {
    std::vector<Option> gathered;
    for (const auto& row : scene_file::rows()) gathered.push_back(row.option);
    return gathered;
  }();
  return all;
}

std::string flag_of(const Option& option) {
  std::string flag = "--" + option.name;
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string suggest_flag(const std::string& flag, const std::vector<std::string>& known) {
  return suggest_name(flag, known);
}

}  // namespace sfumato
