#include "film/denoise.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "film/resolve.hpp"
#include "sfumato/error.hpp"
#include "util/fault.hpp"
#include "util/resources.hpp"

#ifdef SFUMATO_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace sfumato {

#ifdef SFUMATO_HAS_DENOISER

namespace {

/// The filter takes all outside the picture as black, which dims the corners; so the picture is mirrored outward.
constexpr int kMargin = 8;

// What Open Image Denoise 2 takes, measured: for its code, weights and threads, and for each pixel of a tile.
constexpr double kBytesToStart = 80e6;
constexpr double kBytesOfTilePixel = 700;

constexpr int kSmallestTile = 256;
constexpr int kLargestTile = 2304;  // beyond this, the library cuts tiles of its own

/// The scale that brings the picture's log-average luminance to mid-grey (Reinhard et al. 2002), which the network was
/// trained on. Left to the library, it would differ from tile to tile.
float scale_to_mid_grey(std::span<const Float4> pixels, const Size& size) {
  constexpr int kBlock = 16;  // pixels that are averaged first, so that noise does not count
  double log_sum = 0;
  int blocks = 0;
  for (int top = 0; top < size.height; top += kBlock) {
    for (int left = 0; left < size.width; left += kBlock) {
      const int width = min(kBlock, size.width - left), height = min(kBlock, size.height - top);
      float sum = 0;
      for (int y = top; y < top + height; ++y) {
        for (const Float4& pixel : pixels.subspan(std::size_t(y) * size.width + left, width)) {
          sum += max(luminance(rgb_of(pixel)), 0);
        }
      }
      const float mean = sum / to_float(width * height);
      if (!(mean > 1e-8f && mean < kInfinity)) continue;
      log_sum += std::log2(mean);
      ++blocks;
    }
  }
  return blocks > 0 ? static_cast<float>(0.18 / std::exp2(log_sum / blocks)) : 1;
}

/// One tile along one axis of the padded picture. It reads from `first` to `end`, and keeps the result in between.
struct TileRange {
  int first, first_kept, end_kept, end;
};

/// Tiles start at multiples of `alignment`, and read `overlap` beyond what they keep, so no pixel can tell them apart.
std::vector<TileRange> cut_into_tiles(int length, int most, int overlap, int alignment) {
  std::vector<TileRange> tiles;
  for (int kept = 0; kept < length; kept = tiles.back().end_kept) {
    const int first = max(kept - overlap, 0);
    const int end = min(first + max(most / alignment * alignment, 2 * overlap + alignment), length);
    tiles.push_back({first, kept, end == length ? end : end - overlap, end});
  }
  return tiles;
}

}  // namespace

struct Denoiser::Device {
  struct Texel {
    Rgb<float> color;
    DenoisingFeatures features;
  };

  oidn::DeviceRef handle = oidn::newDevice(oidn::DeviceType::CPU);

  /// Throws the device's error, if it has one. Returns false if the work was stopped.
  bool check() {
    const char* message = nullptr;
    const oidn::Error error = handle.getError(message);
    if (error == oidn::Error::OutOfMemory) throw std::bad_alloc{};
    if (error == oidn::Error::None || error == oidn::Error::Cancelled) return error == oidn::Error::None;
    throw Error{{.problem = message, .remedy = "give more samples, and --no-denoise"}};
  }

  /// Filters the colours of `texels` in place.
  bool run_tile(oidn::FilterRef& filter, std::vector<Texel>& texels, const Size& size) {
    const auto set = [&](const char* name, void* first) {
      filter.setImage(name, first, oidn::Format::Float3, size.width, size.height, 0, sizeof(Texel));
    };
    set("color", &texels.front().color);
    set("output", &texels.front().color);
    set("albedo", &texels.front().features.albedo);
    set("normal", &texels.front().features.normal);
    filter.commit();
    filter.execute();
    return check();
  }

  /// `pixels` with their first three channels filtered, or nothing if `carry_on` said no.
  std::vector<Float4> run(const std::vector<Float4>& pixels, const std::vector<DenoisingFeatures>& features,
                          const Size& size, bool is_radiance, std::function<bool()> carry_on = {}) {
    oidn::FilterRef filter = handle.newFilter("RT");
    check();
    filter.set("hdr", is_radiance);
    filter.set("quality", is_radiance ? oidn::Quality::High : oidn::Quality::Fast);
    if (is_radiance) filter.set("inputScale", scale_to_mid_grey(pixels, size));
    const auto ask = [](void* function, double) { return (*static_cast<std::function<bool()>*>(function))(); };
    if (carry_on) filter.setProgressMonitorFunction(ask, &carry_on);

    // The filter knows its overlap only once it has picked a network, and for that it needs a picture.
    std::vector<Texel> texels(1);
    if (!run_tile(filter, texels, {1, 1})) return {};
    std::vector<Float4> filtered = pixels;
    const auto most =
        static_cast<int>(clamp<double>(sqrt(spare_memory() / kBytesOfTilePixel), kSmallestTile, kLargestTile));
    const auto tiles_along = [&](int length, int side) {
      return cut_into_tiles(length + 2 * kMargin, side, filter.get<int>("tileOverlap"),
                            filter.get<int>("tileAlignment"));
    };
    const auto mirrored = [](int place, int count) {
      return max(count - 1 - abs(count - 1 - abs(place - kMargin)), 0);
    };
    const auto index = [&](int x, int y) {
      return std::size_t(mirrored(y, size.height)) * size.width + mirrored(x, size.width);
    };
    for (const TileRange& rows : tiles_along(size.height, most)) {
      for (const TileRange& columns :
           tiles_along(size.width, min(most * most / (rows.end - rows.first), kLargestTile))) {
        const Size tile{columns.end - columns.first, rows.end - rows.first};
        texels.clear();
        texels.reserve(std::size_t(tile.width) * tile.height);
        for (int y = rows.first; y < rows.end; ++y) {
          for (int x = columns.first; x < columns.end; ++x)
            texels.push_back({rgb_of(pixels[index(x, y)]), features[index(x, y)]});
        }
        if (!run_tile(filter, texels, tile)) return {};
        for (int y = max(rows.first_kept, kMargin); y < min(rows.end_kept, size.height + kMargin); ++y) {
          for (int x = max(columns.first_kept, kMargin); x < min(columns.end_kept, size.width + kMargin); ++x) {
            const auto [r, g, b] = texels[std::size_t(y - rows.first) * tile.width + x - columns.first].color;
            filtered[index(x, y)] = {r, g, b, pixels[index(x, y)][3]};
          }
        }
      }
    }
    return filtered;
  }

  /// Denoises colour and alpha. Returns false if `carry_on` said no.
  bool denoise(Image& image, Film film, const std::function<bool()>& carry_on) {
    // The sums are most of a large picture's memory, and go before the filter takes its own.
    std::vector<bool> is_opaque(image.pixels.size());
    for (std::size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
      film.features[pixel] = resolved_features(film, pixel);
      is_opaque[pixel] = film.pixels[pixel].sum[3] == to_float(film.pixels[pixel].count);
    }
    const std::vector<DenoisingFeatures> features = std::exchange(film, {}).features;
    std::vector<Float4> colors = run(image.pixels, features, image.size, true, carry_on);
    if (colors.empty()) return false;

    // Blurred edges and caught shadows are noise in alpha. The eye sees the light that gets through, so that is
    // filtered.
    if (std::ranges::any_of(colors, [](const Float4& pixel) { return pixel[3] != 1; })) {
      std::vector<Float4> clear(colors.size());
      std::ranges::transform(colors, clear.begin(),
                             [](const Float4& p) { return Float4{1 - p[3], 1 - p[3], 1 - p[3], 0}; });
      clear = run(clear, features, image.size, false, carry_on);
      if (clear.empty()) return false;
      for (std::size_t pixel = 0; pixel < clear.size(); ++pixel) {
        constexpr float kHaze = 0.006f;  // what the filter leaves where all was clear
        const Float4& noisy = image.pixels[pixel];
        if (!is_opaque[pixel]) colors[pixel][3] = saturate(1 - mean(rgb_of(clear[pixel])) / (1 - kHaze));
        if (max_part(rgb_of(noisy)) == 0 && noisy[3] < 0.5f) colors[pixel] = {0, 0, 0, colors[pixel][3]};
      }
    }
    image.pixels = std::move(colors);
    return true;
  }
};

double Denoiser::least_memory(const Size& size) {
  const auto side = [](int length) { return min(length + 2 * kMargin, kSmallestTile); };
  return kBytesToStart + kBytesOfTilePixel * side(size.width) * side(size.height);
}

bool Denoiser::is_available() { return true; }

Denoiser::Device& Denoiser::device() {
  if (!device_) {
    auto device = std::make_unique<Device>();
    device->handle.set("numThreads", threads_);
    device->handle.set("setAffinity", false);
    device->handle.commit();
    device->check();
    device_ = std::move(device);
  }
  return *device_;
}

double Denoiser::expected_seconds(const Size& size) {
  constexpr int kTrialWidth = 144;
  if (!pace_) {
    const auto trial = [&filters = device()](int width) {
      const std::vector<Float4> pixels(static_cast<std::size_t>(width) * width);
      const auto start = std::chrono::steady_clock::now();
      filters.run(pixels, std::vector<DenoisingFeatures>(pixels.size()), {width, width}, true);
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    trial(1);  // loads the weights
    const double to_start = trial(1);
    pace_ = {to_start, max(trial(kTrialWidth) - to_start, 0) / (kTrialWidth * kTrialWidth)};
  }
  return pace_->to_start + pace_->for_pixel * size.width * size.height;
}

Denoised Denoiser::denoise(Image& image, Film film, const Monitor& monitor) {
  try {
    return device().denoise(image, std::move(film), monitor.while_denoising) ? Denoised::kWhole : Denoised::kStopped;
  } catch (const std::exception&) {
    const Diagnostic fault = current_fault();
    monitor.on_warning({{}, "the denoiser failed, so the picture keeps its noise: " + fault.problem, fault.remedy});
    return Denoised::kFailed;
  }
}

#else

struct Denoiser::Device {};

bool Denoiser::is_available() { return false; }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Denoised Denoiser::denoise(Image&, Film, const Monitor&) { throw std::logic_error{"this build has no denoiser"}; }

double Denoiser::least_memory(const Size&) { return 0; }

double Denoiser::expected_seconds(const Size&) { return 0; }

#endif

Denoiser::Denoiser(int threads) : threads_(threads) {}
Denoiser::~Denoiser() = default;

}  // namespace sfumato
