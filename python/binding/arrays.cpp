// All that holds arrays: pictures and models, which copy them in, and frames, which lend them out.
#include <nanobind/ndarray.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "job.hpp"
#include "sfumato/modelling.hpp"
#include "sfumato/names.hpp"
#include "sfumato/output.hpp"
#include "sfumato/pack.hpp"

namespace sfumato::python {
namespace {

template <class... Traits>
using Input = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu, Traits...>;
template <class T, int... kShape>
using Rows = Input<T, nb::shape<-1, kShape...>>;
using Output = nb::ndarray<nb::numpy>;

struct Bytes {
  std::string content;
};

/// The NumPy type of each Precision, in its order.
constexpr std::array kTexelTypes{nb::dtype<std::uint8_t>(), nb::dtype<std::uint16_t>(),
                                 nb::dlpack::dtype{std::uint8_t(nb::dlpack::dtype_code::Float), 16, 1},
                                 nb::dtype<float>()};

template <class T>
std::vector<T> to_vector(const auto& array) {
  std::vector<T> items(array.nbytes() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), array.data(), items.size() * sizeof(T));
  return items;
}

/// Rows by columns, and by channels if there are several. It keeps alive the object whose method returns it.
template <class Array>
Array view(auto* data, const Size& size, int channels, nb::dlpack::dtype type) {
  const std::array<std::size_t, 3> shape{std::size_t(size.height), std::size_t(size.width), std::size_t(channels)};
  return {data, channels == 1 ? 2U : 3U, shape.data(), {}, nullptr, type};
}

Picture make_picture(const Input<nb::ndim<3>>& texels) {
  const auto* type = std::ranges::find(kTexelTypes, texels.dtype());
  if (type == kTexelTypes.end()) throw nb::type_error("no bitmap has texels of this type");
  const auto extent = [&](int axis) { return static_cast<int>(texels.shape(axis)); };
  const auto precision = static_cast<Precision>(type - kTexelTypes.begin());
  return {share(Bitmap{{extent(1), extent(0)}, extent(2), precision, to_vector<std::byte>(texels)}).pointer};
}

auto texels_of(const Picture& picture) {
  const auto* texture = std::get_if<Texture>(&picture.asset);
  const Bitmap& bitmap =
      texture != nullptr ? *texture->bitmap : *std::get<std::shared_ptr<const Bitmap>>(picture.asset);
  return view<nb::ndarray<nb::numpy, nb::ro>>(bitmap.texels.data(), bitmap.size, bitmap.channels,
                                              kTexelTypes[static_cast<int>(bitmap.precision)]);
}

Job* start_model(int corners, const Rows<std::uint32_t>& indices, const Rows<float, 3>& positions,
                 const Rows<float, 3>& normals, const Rows<float, 2>& uvs, const Rows<float, 4>& colors, float radius) {
  auto mesh = std::make_shared<Mesh>(Mesh{.topology = static_cast<Topology>(corners),
                                          .indices = to_vector<std::uint32_t>(indices),
                                          .positions = to_vector<Float3>(positions),
                                          .normals = to_vector<Float3>(normals),
                                          .uvs = {to_vector<Float2>(uvs)},
                                          .colors = to_vector<Float4>(colors),
                                          .radius = radius});
  return Job::start([mesh](const Monitor&) { return share(make_model(std::move(*mesh))); });
}

/// Pickles what `contents` gives for a T, after the version that alone can read it.
template <class T>
void add_pickling(nb::class_<T>& type, auto contents) {
  static constexpr std::string_view kVersion = SFUMATO_VERSION "\n";
  type.def("__getstate__",
           [=](const T& value) { return to_bytes(pack(std::invoke(contents, value)).insert(0, kVersion)); });
  type.def("__setstate__", [](T* self, const nb::bytes& state) {
    const std::string_view bytes{state.c_str(), state.size()};
    if (!bytes.starts_with(kVersion)) throw nb::value_error("the pickle was made by another version of Sfumato");
    new (self)
        T{unpack<std::remove_cvref_t<std::invoke_result_t<decltype(contents), T&>>>(bytes.substr(kVersion.size()))};
  });
}

/// Binds a handle to what never changes, and so need not be copied.
template <class T>
nb::class_<T> bind_constant(nb::module_& module, const char* name, auto contents) {
  nb::class_<T> type{module, name};
  add_pickling(type, contents);
  return type.def("__deepcopy__", [](const T& handle, nb::handle /*memo*/) { return handle; });
}

void bind_picture(nb::module_& module) {
  bind_constant<Picture>(module, "Picture", &Picture::asset)
      .def("texels", texels_of, nb::rv_policy::reference_internal);
  module.def("make_picture", make_picture, "texels"_a);
  const auto read = [](const nb::bytes& file) {
    return Job::start([file = to_string(file)](const Monitor&) { return Picture{share(read_bitmap(file)).pointer}; });
  };
  module.def("read_picture", read, "file"_a);
}

void bind_model(nb::module_& module) {
  using Handle = Shared<Model>;
  const auto with_materials = [](const Handle& handle, const std::vector<Material>& materials) {
    Model changed = *handle.pointer;
    changed.materials = materials;
    return share(std::move(changed));
  };
  const auto with_copies = [](const Handle& handle, const Rows<double, 3, 4>& transforms) {
    return share(place_copies(*handle.pointer, to_vector<Matrix>(transforms)));
  };
  bind_constant<Handle>(module, "Model", &Handle::pointer)
      .def("address", [](const Handle& handle) { return reinterpret_cast<std::uintptr_t>(handle.pointer.get()); })
      .def("file", [](const Handle& handle) { return to_text(handle.pointer->file); })
      .def("materials", [](const Handle& handle) { return handle.pointer->materials; })
      .def("with_materials", with_materials, "materials"_a)
      .def("with_copies", with_copies, "transforms"_a);

  module.def("make_model", start_model, "corners"_a, "indices"_a, "positions"_a, "normals"_a, "uvs"_a, "colors"_a,
             "radius"_a);
}

nb::dict statistics_of(const Frame& frame) {
  const Statistics& statistics = frame.statistics;
  nb::dict seconds;
  for (const auto& [phase, time] : statistics.seconds) seconds[phase.c_str()] = time;
  nb::dict all;
  all["camera_rays"] = statistics.camera_rays;
  all["rays"] = statistics.rays;
  all["noise"] = statistics.noise;
  all["denoised"] = statistics.denoised;
  all["isa"] = statistics.isa;
  all["threads"] = statistics.threads;
  all["seconds"] = seconds;
  return all;
}

Pass pass_named(const Frame& frame, const std::string& name) {
  for (const auto& [pass, layer] : frame.passes) {
    if (name_of(pass) == name) return pass;
  }
  throw nb::key_error(name.c_str());
}

Output layer_of(Frame& frame, const std::string& name) {
  Layer& layer = frame.passes[pass_named(frame, name)];
  const auto lend = [&]<class T>(std::vector<T>& values) {
    return view<Output>(values.data(), frame.color.size, layer.channels, nb::dtype<T>());
  };
  return std::visit(lend, layer.values);
}

/// The job reads the frame where it is. Python keeps the frame for as long as the job.
Job* start_saving(const Frame& frame, const nb::bytes& file, const std::optional<std::string>& name) {
  const auto pass = name ? std::optional{pass_named(frame, *name)} : std::nullopt;
  return Job::start([&frame, pass, file = to_string(file)](const Monitor&) {
    pass ? frame.save_pass(*pass, file) : frame.save(file);
    return true;
  });
}

Job* start_encoding(const Frame& frame) {
  return Job::start([&frame](const Monitor&) { return Bytes{encode_image("frame.png", frame.color, frame.display)}; });
}

Job* start_developing(const Frame& frame, const Input<float, nb::shape<-1, -1, 4>>& pixels, int channels) {
  const Size size{static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0))};
  return Job::start([image = Image{size, to_vector<Float4>(pixels)}, display = frame.display,
                     channels](const Monitor&) { return Picture{share(to_bitmap(image, display, channels)).pointer}; });
}

}  // namespace

void bind_assets(nb::module_& module) {
  bind_picture(module);
  bind_model(module);
}

void bind_frame(nb::module_& module) {
  const auto color = [](Frame& frame) {
    return view<Output>(frame.color.pixels.data(), frame.color.size, 4, nb::dtype<float>());
  };
  const auto pass_names = [](const Frame& frame) {
    Names names;
    for (const auto& [pass, layer] : frame.passes) names.push_back(name_of(pass));
    return names;
  };
  const auto id_names = [](const Frame& frame) {
    std::vector<nb::str> names;
    std::ranges::transform(frame.id_names, std::back_inserter(names), to_text);
    return names;
  };
  const auto calibration = [](const Frame& frame) {
    const auto tie = [](const Extrinsics& pose) { return std::tuple{pose.rvec, pose.tvec, pose.matrix}; };
    const Calibration& c = frame.calibration;
    return std::tuple{c.intrinsics, c.distortion, std::array{tie(c.pose), tie(c.pose_at_open), tie(c.pose_at_close)}};
  };
  nb::class_<Bytes>{module, "Bytes"}.def("content", [](const Bytes& b) { return to_bytes(b.content); });
  nb::class_<Frame> frame{module, "Frame"};
  add_pickling(frame, std::identity{});
  frame.def_ro("complete", &Frame::complete)
      .def("color", color, nb::rv_policy::reference_internal)
      .def("layer", layer_of, "name"_a, nb::rv_policy::reference_internal)
      .def("pass_names", pass_names)
      .def("id_names", id_names)
      .def("calibration", calibration)
      .def("statistics", statistics_of)
      .def("save", start_saving, "file"_a, "name"_a.none(), nb::keep_alive<0, 1>())
      .def("encode_png", start_encoding, nb::keep_alive<0, 1>())
      .def("develop", start_developing, "pixels"_a, "channels"_a);
}

}  // namespace sfumato::python
