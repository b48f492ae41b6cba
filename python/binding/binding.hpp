// What the files of the module `sfumato._core` share. The package wraps it, and checks arguments before they get here.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>

#include "sfumato/keys.hpp"

namespace sfumato::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Python owns these handles and never what they share, so that any thread may let go of that without the GIL.
template <class T>
struct Shared {
  std::shared_ptr<const T> pointer;
};

template <class T>
Shared<T> share(T value) {
  return {std::make_shared<const T>(std::move(value))};
}

/// A bitmap, or a texture with the way that it is laid on.
struct Picture {
  Asset asset;
};

/// Names and paths need not be UTF-8, and come back as the bytes that they were.
inline nb::str to_text(const std::string& bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape"));
}

inline std::string to_string(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes to_bytes(const std::string& bytes) { return nb::bytes{bytes.data(), bytes.size()}; }

void bind_assets(nb::module_& module);
void bind_frame(nb::module_& module);
void bind_scene(nb::module_& module);

}  // namespace sfumato::python
