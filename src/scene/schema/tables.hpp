// The schema: one table for each struct that users fill in, with a row of member, name, range and help for each member.
// Scene files, options, range checks, editing, fingerprints, pickles, Python's attributes and stubs, and the reference
// pages all follow from these rows. After a change, run scene_file_test with SFUMATO_UPDATE_DOCS=1.
#pragma once

#include "scene/schema/field.hpp"
#include "sfumato/names.hpp"

namespace sfumato::schema {

/// The options that no member of a Scene holds under their name.
struct InputOptions {
  std::optional<std::filesystem::path> environment{};
  std::optional<UpAxis> up{};
  std::optional<std::filesystem::path> allow{};
  std::optional<std::string> focus{};
};

/// An object's `up_axis`: an UpAxis, or kAuto for the one that is usual for the model's format.
enum class ModelUp : std::uint8_t { kY, kZ, kX, kAuto };
inline Names choices_of(ModelUp) { return {"y", "z", "x", "auto"}; }

/// Object::geometry as a scene file gives it.
struct GeometryKeys {
  std::shared_ptr<const Model> file{};
  std::optional<ShapeType> shape{};
  ModelUp up_axis = ModelUp::kY;
  double radius = 1;
  double height = 1;
  std::vector<double> size = std::vector<double>(1, 1);
};

/// The headings that options are listed under, in order.
inline constexpr std::array kOptionGroups{"Picture", "Quality", "Studio and models", "Camera", "Animation", "Method"};

// clang-format off
template <>
inline constexpr auto kTable<Settings> = std::tuple_cat(
  option_group("Picture", "image",
    field(&Settings::size, "size", {1, limits::kPictureSide}, "Width and height in pixels.",
      {.form = "WxH", .default_words = "1280x720, or the shape of a model's own camera",
       .short_form = ShortForm::kOneForAll, .separators = "xX,"}),
    field(&Settings::exposure, "exposure", {-64, 64}, "Each stop doubles the brightness of a PNG or JPEG.",
      {.form = "STOPS"}),
    field(&Settings::tonemap, "tonemap", {}, "How light too bright for a screen is shown. neutral (Khronos PBR "
      "Neutral) keeps colours true, agx fades them toward white as film does, and none clips."),
    field(&Settings::filter, "filter", {}, "How a pixel's rays are spread about its centre.",
      {.default_words = "blackman-harris; box with edges or classic"}),
    field(&Settings::transparent, "transparent", {},
      "The environment lights the scene but is not drawn. The studio's floor keeps its shadow."),
    field(&Settings::background, "background", kUnit, "The colour to show in place of the environment: '#rrggbb', or "
      "linear R,G,B, or one number.", {.form = "COLOUR", .excludes = "transparent"})),
  option_group("Quality", "render",
    field(&Settings::samples, "samples", {1, 1 << 24}, "Camera rays a pixel: on average with adaptive auto, at each "
      "edge pixel with edges, exactly with off. Of samples, noise and time, the first one reached ends the render.",
      {.form = "N", .default_words = "enough for a clean picture; 16 with edges or classic"}),
    field(&Settings::noise, "noise", {0, 1, true},
      "Stop when the RMS error of displayed values, before denoising, is this low. 0.01 is 40 dB.", {.form = "X"}),
    field(&Settings::time, "time", kPositive, "Stop by then.", {.form = "SECONDS"}),
    field(&Settings::denoise, "denoise", {}, "Remove what noise is left, with Open Image Denoise.",
      {.default_words = "on; off with edges or classic"}),
    field(&Settings::bounces, "bounces", {0, 1024},
      "The most surfaces at which light scatters on its way to the camera. 1 is direct light.", {.form = "N"}),
    field(&Settings::clamp, "clamp", kPositive,
      "Limit the radiance of one sample. This removes sparkles, and darkens the picture.", {.form = "X"}),
    field(&Settings::passes, "passes", {},
      "Also make these: as layers of an EXR, or as files beside any other picture.", {.form = "NAME,..."})),
  option_group("Studio and models", "render",
    field(&Settings::studio, "studio", {},
      "Soft light, a backdrop and a floor that takes the shadow. auto adds it where nothing lights the scene."),
    field(&Settings::look, "look", {},
      "The kind of studio: soft lamps, sun and sky, pure white for papers, or all in one matte material."),
    field(&Settings::view, "view", {}, "Frame the geometry from this many degrees round from +Z toward +X, and up; or "
      "from the front, back, left, right or top.", {.form = "AZIMUTH,ELEVATION", .short_form = ShortForm::kSideName}),
    field(&Settings::camera, "camera", {}, "Look through this camera of a model's own, by name or number.",
      {.form = "NAME", .default_words = "the first", .excludes = "view"}),
    field(&Settings::clip, "clip", {}, "Play this animation of a model's own, by name or number.",
      {.form = "NAME", .default_words = "the first"}),
    field(&Settings::variant, "variant", {}, "Use this set of a model's materials, by name or number.",
      {.form = "NAME"})),
  option_group("Animation", "render",
    field(&Settings::at, "at", {}, "The moment to show.", {.form = "SECONDS", .excludes = "frames"}),
    field(&Settings::frames, "frames", kFrameNumbers, "Render a sequence, from frame A to frame B inclusive. Frame k "
      "is at k / fps seconds.", {.form = "A:B", .short_form = ShortForm::kOneForAll, .separators = ":,"}),
    field(&Settings::turntable, "turntable", {1, kFrameNumbers.most}, "Render one full turn in N frames.",
      {.form = "N", .excludes = "frames"}),
    field(&Settings::fps, "fps", kPositive, "Frames a second.", {.form = "N"})),
  option_group("Method", "render",
    field(&Settings::without, "without", {},
      "Make these effects sharp. motion is then held at the middle of the shutter.", {.form = "EFFECT,..."}),
    field(&Settings::method, "method", {}, "path follows all light. classic is the recipe of Cook, Porter and "
      "Carpenter, which passes none between matte surfaces."),
    field(&Settings::shadow_rays, "shadow_rays", kRayCounts, "Rays toward the lights, at the first surface that is lit.",
      {.form = "N", .default_words = "1; 4 with classic"}),
    field(&Settings::gloss_rays, "gloss_rays", kRayCounts, "Rays about the mirror direction, at the first glossy "
      "surface.", {.form = "N", .default_words = "1; 4 with classic"}),
    field(&Settings::transmission_rays, "transmission_rays", kRayCounts, "Rays about the refracted direction, at the "
      "first glass.", {.form = "N", .default_words = "1; 4 with classic"}),
    field(&Settings::sampler, "sampler", {}, "The pattern of the samples, in the pixel and in every other dimension."),
    field(&Settings::lens, "lens", {},
      "thin sends rays from points on a lens. cone spreads them from the eye, and is wrong at silhouettes."),
    field(&Settings::adaptive, "adaptive", {}, "Where rays go. auto: where they lower the error most. edges: one to "
      "each pixel, then more where the colour changes. off: the same number everywhere."),
    field(&Settings::edge_threshold, "edge_threshold", kUnit,
      "The step in a displayed channel, between neighbouring pixels, that counts as an edge.", {.form = "X"}),
    field(&Settings::mask, "mask", {},
      "Use this picture as the edge map of adaptive edges: white pixels get more rays.", {.form = "FILE"}),
    field(&Settings::seed, "seed", kNotNegative,
      "Another seed gives other noise. One seed gives the same pixels on any number of threads.", {.form = "N"}),
    field(&Settings::threads, "threads", {1, 4096}, "Threads to load and render with.",
      {.form = "N", .default_words = "one for each core allowed"}),
    field(&Settings::shard, "shard", {0, 65536}, "Render part I of N, counted from 0: an EXR of the whole frame, with "
      "its own samples and 1/N of the budget. The merge command joins the parts.", {.form = "I/N", .separators = "/,"})));

template <>
inline constexpr auto kTable<InputOptions> = std::tuple_cat(
  option_group("Studio and models", "",
    field(&InputOptions::environment, "environment", {},
      "Light the scene with an equirectangular map (.hdr or .exr). Sets environment.file.", {.form = "FILE"}),
    field(&InputOptions::up, "up", {}, "The axis of a bare model that points up.",
      {.default_words = "what is usual for its format", .at_load = true})),
  option_group("Studio and models", "render",
    field(&InputOptions::allow, "allow", {}, "Let models read textures and buffers in and below this folder, as well "
      "as beside themselves. May be repeated.", {.form = "FOLDER", .at_load = true, .repeats = true})),
  option_group("Camera", "",
    field(&InputOptions::focus, "focus", {}, "The distance or the object that is sharp. Sets camera.focus_distance or "
      "camera.focus_on.", {.form = "METRES|NAME", .default_words = "what the camera looks at"})));

template <>
inline constexpr auto kTable<Camera> = std::tuple_cat(
  option_group("Camera", "camera",
    field(&Camera::focal_length, "focal_length", kPositive, "A longer lens sees a narrower view.",
      {.form = "MM", .default_words = "50, or that of a model's own camera"}),
    field(&Camera::sensor_width, "sensor_width", kPositive, "The sensor spans the picture's width.", {.form = "MM"}),
    field(&Camera::projection, "projection", {}, "orthographic keeps parallel lines parallel, and panorama sees all "
      "round.", {.default_words = "perspective, or that of a model's own camera"}),
    field(&Camera::view_width, "view_width", kPositive,
      "How much an orthographic picture takes in from side to side.", {.form = "METRES"}),
    field(&Camera::f_stop, "f_stop", kPositive, "Depth of field. The lens is the focal length over N wide, so 1.4 "
      "blurs much and 16 little.", {.form = "N", .default_words = "a pinhole"}),
    field(&Camera::blades, "blades", {0, 64},
      "The sides of the aperture, and so of blurred highlights: 3 or more, or 0 for round.", {.form = "N"}),
    field(&Camera::shutter, "shutter", {},
      "Motion blur. How long the shutter is open, such as 1/50, or when it opens and closes after the frame's time.",
      {.form = "SECONDS|OPEN,CLOSE", .default_words = "0; half a frame in a sequence",
       .short_form = ShortForm::kEndOnly}),
    field(&Camera::shutter_curve, "shutter_curve", {},
      "box opens and closes at once; triangle does so gradually, and streaks fade at their ends."),
    field(&Camera::rolling_shutter, "rolling_shutter", kNotNegative,
      "How much later the bottom row is exposed than the top.", {.form = "SECONDS"}),
    field(&Camera::intrinsics, "intrinsics", kIntrinsics, "OpenCV's camera matrix, in pixels of the given size. The "
      "centre of the top left pixel is 0,0.", {.form = "FX,FY,CX,CY"}),
    field(&Camera::distortion, "distortion", {-1e6, 1e6}, "OpenCV's distortion coefficients.",
      {.form = "K1,K2,P1,P2,K3", .short_form = ShortForm::kLastOptional}),
    field(&Camera::rvec, "rvec", {},
      "OpenCV's rotation from the world to the camera: its axis times its angle in radians.", {.form = "X,Y,Z"}),
    field(&Camera::tvec, "tvec", {}, "OpenCV's translation from the world to the camera, in metres.",
      {.form = "X,Y,Z"})),
  std::tuple{
    field(&Camera::focus_distance, "focus_distance", kPositive, "Metres along the axis to what is sharp.",
      {.default_words = "as far as `look_at`"}),
    field(&Camera::focus_on, "focus_on", {}, "The name of the object that is sharp.", {.excludes = "focus_distance"}),
    field(&Camera::pivot, "pivot", {}, "A point on a turntable's axis.",
      {.default_words = "`look_at`, or the middle of the geometry"}),
    Unkeyed{&Camera::placement, "placement"}});

template <>
inline constexpr auto kTable<Placement> = std::tuple{
  field(&Placement::position, "position", {}, "Where it is at time 0. Scale comes first, then rotation, then this."),
  field(&Placement::rotate, "rotate", {}, "Degrees about X, then Y, then Z, all fixed axes."),
  field(&Placement::scale, "scale", {}, "One number, or three.", {.short_form = ShortForm::kOneForAll}),
  field(&Placement::look_at, "look_at", {}, "Aims local -Z there, as of time 0.", {.excludes = "rotate"}),
  field(&Placement::up, "up", {}, "Which way is up for `look_at`. If that aims along it, local +X is world +X."),
  field(&Placement::velocity, "velocity", {}, "Metres a second, added to the position."),
  field(&Placement::spin, "spin", {}, "Degrees a second, about a world axis through the position. Whole turns count."),
  field(&Placement::keys, "keys", {}, "Tables of a `time` and any of `position`, `rotate`, `scale` and `look_at`. Each "
    "runs linearly between the keys that give it, and is held outside them.")};

template <>
inline constexpr auto kTable<Key> = std::tuple{
  field(&Key::time, "time", {}, "Seconds."),
  field(&Key::position, "position", {}, "The position at that time."),
  field(&Key::rotate, "rotate", {}, "The rotation at that time."),
  field(&Key::scale, "scale", {}, "The scale at that time.", {.short_form = ShortForm::kOneForAll}),
  field(&Key::look_at, "look_at", {}, "The target at that time.")};

template <>
inline constexpr auto kTable<Environment> = std::tuple{
  field(&Environment::color, "color", kNotNegative, "The same radiance from everywhere."),
  field(&Environment::map, "map", {}, "An equirectangular map, with -Z at its centre, +X to the right of that and +Y "
    "on top.", {.key = "file", .excludes = "color"}),
  field(&Environment::strength, "strength", kNotNegative, "Multiplies the colour or the map."),
  field(&Environment::rotate, "rotate", {}, "Degrees about +Y.")};

// A fingerprint digests the textures in the order of these rows, so add rows but do not reorder them.
template <>
inline constexpr auto kTable<Material> = std::tuple{
  Unkeyed{&Material::name, "name"},
  field(&Material::color, "color", kUnit, "The base colour. A mesh's vertex colours multiply it.",
    {.limits_in_code = kNotNegative}),
  field(&Material::roughness, "roughness", kUnit, "0 is a perfect mirror or clear glass. GGX alpha is its square."),
  field(&Material::metallic, "metallic", kUnit, "1 is metal."),
  field(&Material::specular, "specular", kUnit, "The reflection of what is not metal. 0 leaves a Lambertian surface."),
  field(&Material::specular_color, "specular_color", kNotNegative, "Tints the reflection of what is not metal."),
  field(&Material::ior, "ior", kPositive, "The index of refraction."),
  field(&Material::transmission, "transmission", kUnit, "1 is solid glass."),
  field(&Material::thin, "thin", {}, "Makes glass a sheet that does not bend light."),
  field(&Material::attenuation_color, "attenuation_color", kUnit,
    "Absorption: what is left of white light after `attenuation_distance` inside solid glass."),
  field(&Material::attenuation_distance, "attenuation_distance", kPositive, "Metres. Without it, nothing is absorbed.",
    {.default_words = "endless", .limits_in_code = kAnyFloat}),
  field(&Material::emission, "emission", kNotNegative, "The radiance that the surface gives off."),
  field(&Material::emits_from_back, "emits_from_back", {}, "Whether both sides give off the emission."),
  field(&Material::unlit, "unlit", {}, "Shows `color`, and reflects nothing."),
  field(&Material::opacity, "opacity", kUnit, "0 is not there at all."),
  field(&Material::opacity_cutoff, "opacity_cutoff", kUnit, "Makes opacity 1 from this value up, and 0 below.",
    {.limits_in_code = kAnyNumber}),
  field(&Material::normal, "normal", {}, "An image of tangent-space normals, with green up. Its `factor` is its "
    "strength.", {.texels = Texels::kNormals}),
  field(&Material::clearcoat, "clearcoat", kUnit, "The strength of a layer of varnish."),
  field(&Material::clearcoat_roughness, "clearcoat_roughness", kUnit, "The varnish's roughness."),
  field(&Material::clearcoat_normal, "clearcoat_normal", {}, "The varnish's normals.", {.texels = Texels::kNormals}),
  field(&Material::sheen, "sheen", kUnit, "The colour of cloth at grazing angles.", {.limits_in_code = kNotNegative}),
  field(&Material::sheen_roughness, "sheen_roughness", kUnit, "How wide the sheen is."),
  field(&Material::anisotropy, "anisotropy", kUnit, "Stretches highlights along the tangent. An image holds the "
    "direction in red and green, and the strength in blue.", {.texels = Texels::kDirections}),
  field(&Material::anisotropy_rotation, "anisotropy_rotation", {}, "Degrees from the tangent toward the bitangent."),
  field(&Material::iridescence, "iridescence", kUnit, "The strength of a thin film."),
  field(&Material::iridescence_thickness, "iridescence_thickness", kNotNegative, "The film's thickness, in nanometres.",
    {.image_factor = 400}),
  field(&Material::iridescence_ior, "iridescence_ior", kPositive, "The film's index of refraction.")};

template <>
inline constexpr auto kTable<Lamp> = std::tuple{
  field(&Lamp::type, "type", {}, "The kind of light.", {.default_words = "none: it must be given"}),
  field(&Lamp::color, "color", kNotNegative, "Multiplies the strength."),
  field(&Lamp::strength, "strength", kNotNegative, "The radiance of a rectangle, disk or sphere, the intensity of a "
    "point or spot, or the irradiance of a sun. A pixel that sees radiance 1 holds 1."),
  field(&Lamp::visible, "visible", {}, "Whether the camera sees it directly."),
  field(&Lamp::size, "size", kPositive, "Metres along X and Y.",
    {.short_form = ShortForm::kOneForAll, .only_for = "rectangle", .limits_in_code = kNotNegative}),
  field(&Lamp::radius, "radius", kPositive, "Metres.", {.only_for = "disk, sphere", .limits_in_code = kNotNegative}),
  field(&Lamp::angle, "angle", {0, 180}, "Its diameter, in degrees.", {.only_for = "sun"}),
  field(&Lamp::cone, "cone", {0, 180}, "Degrees from its axis at which it starts to fade, and at which it is dark.",
    {.only_for = "spot"})};

template <>
inline constexpr auto kTable<GeometryKeys> = std::tuple{
  field(&GeometryKeys::file, "file", {}, "A model, in its own coordinates."),
  field(&GeometryKeys::shape, "shape", {}, "A shape, centred on its origin. A plane or a disk faces +Y.",
    {.excludes = "file"}),
  field(&GeometryKeys::up_axis, "up_axis", {}, "The axis that is turned to +Y before the model is placed. auto is what "
    "is usual for its format.", {.only_for = "model", .at_load = true}),
  field(&GeometryKeys::radius, "radius", kPositive, "Metres.", {.only_for = "sphere, disk, cylinder"}),
  field(&GeometryKeys::height, "height", kPositive, "Metres along Y.", {.only_for = "cylinder"}),
  field(&GeometryKeys::size, "size", kPositive, "Metres along X and Z of a plane, or X, Y and Z of a box.",
    {.default_words = "1", .short_form = ShortForm::kOneForAll, .only_for = "plane, box"})};

template <>
inline constexpr auto kTable<Object> = std::tuple{
  field(&Object::name, "name", {}, "What `focus_on`, `--set`, the id pass and Python's `scene.objects` call it."),
  Unkeyed{&Object::geometry, "geometry"},
  Unkeyed{&Object::placement, "placement"},
  field(&Object::material, "material", {}, "The name of a material, which replaces a model's own."),
  field(&Object::clip, "clip", {}, "Which of the model's animations plays, by name or number.", {.only_for = "model"}),
  field(&Object::shadow_catcher, "shadow_catcher", {},
    "Whether the camera sees through it, but for the shadows that fall on it.")};
// clang-format on

}  // namespace sfumato::schema
