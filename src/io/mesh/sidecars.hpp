// The files that a model names, found without loading it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "io/model_files.hpp"

namespace sfumato {

/// The names as they are written, by the file that they are written in: the model, or one of its MTL files.
using Sidecars = std::map<std::filesystem::path, std::set<std::string>>;

using PlaceVisitor = std::function<void(const std::filesystem::path&)>;

/// Every texture, buffer and MTL file, used or not. A damaged file gives the names that can be made out.
Sidecars sidecars_of(const ModelFiles& files);

/// Visits each path at which one of them is, or would be found. A UDIM texture gives the tiles that exist, and its
/// paths with kTileMark in them.
void for_each_place(const Sidecars& sidecars, const ModelFiles& files, const PlaceVisitor& visit);

}  // namespace sfumato
