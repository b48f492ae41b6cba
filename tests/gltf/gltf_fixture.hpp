#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "io/model/formats.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Writes a small glTF file and reads it back. Views and accessors are numbered in the order that they are added;
/// number 0 of each is the corners of a triangle.
class Gltf : public testing::Test {
 protected:
  Gltf() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  void add_view(std::string_view bytes, const std::string& more = "") {
    append(views_, R"("buffer": 0, "byteOffset": )" + std::to_string(binary.size()) + R"(, "byteLength": )" +
                       std::to_string(bytes.size()) + more);
    binary += bytes;
    binary.resize((binary.size() + 3) / 4 * 4);
    ++view_count_;
  }

  void add_accessor(const std::string& members) { append(accessors_, members); }

  /// An accessor with a view of its own.
  template <class T>
  void add(const std::string& type, std::size_t count, const std::vector<T>& values, const std::string& more = "") {
    const int code = std::is_floating_point_v<T> ? 5126 : 5118 + 2 * int{sizeof(T)} + int{std::is_unsigned_v<T>};
    add_accessor(R"("bufferView": )" + std::to_string(view_count_) + R"(, "type": ")" + type + R"(", "count": )" +
                 std::to_string(count) + R"(, "componentType": )" + std::to_string(code == 5127 ? 5125 : code) + more);
    add_view(bytes_of(values));
  }

  /// The whole of the JSON, given its members other than the arrays that are kept here.
  [[nodiscard]] std::string json(const std::string& members, const std::string& uri) const {
    return R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": )" + std::to_string(binary.size()) +
           (uri.empty() ? "" : R"(, "uri": ")" + uri + '"') + R"(}], "bufferViews": [)" + views_ +
           R"(], "accessors": [)" + accessors_ + "], " + members + "}";
  }

  [[nodiscard]] std::string as_glb(const std::string& text) const {
    const auto word = [](std::size_t value) { return bytes_of(std::vector{static_cast<std::uint32_t>(value)}); };
    const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  Model read_file(const std::string& bytes, const std::string& name = "model.gltf") {
    return read_gltf(bytes, ModelFiles{scratch.write(name, bytes)},
                     [&](const Diagnostic& warning) { warnings.push_back(to_string(warning, "warning")); });
  }

  Model read(const std::string& members) {
    scratch.write("model.bin", binary);
    keep_as_seed(as_glb(json(members, "")), ".glb");
    return read_file(json(members, "model.bin"));
  }

  /// The members of a file with one node, one mesh and one primitive.
  static std::string with_primitive(const std::string& primitive = R"("attributes": {"POSITION": 0})") {
    return R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{)" + primitive + "}]}]";
  }

  Mesh read_mesh(const std::string& primitive) { return only_mesh(read(with_primitive(primitive))); }
  static Mesh only_mesh(const Model& model) { return *model.nodes.at(0).parts.at(0).mesh; }

  testing::AssertionResult refuses(const std::string& members, std::string_view words) {
    return fails_with(words, [&] { read(members); });
  }

  [[nodiscard]] testing::AssertionResult warned_once_of(std::string_view words) const {
    if (warnings.size() == 1 && warnings[0].find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the warnings are " << testing::PrintToString(warnings);
  }

  Scratch scratch;
  std::string binary;
  std::vector<std::string> warnings;

 private:
  static void append(std::string& list, const std::string& members) {
    list += (list.empty() ? "{" : ", {") + members + "}";
  }

  std::string views_;
  std::string accessors_;
  int view_count_ = 0;
};

}  // namespace sfumato::test
