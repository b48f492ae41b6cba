#include "render/denoise.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "render/develop.hpp"
#include "sfumato/error.hpp"

#ifdef SFUMATO_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace sfumato {

#ifdef SFUMATO_HAS_DENOISER

struct Denoiser::Device {
  oidn::DeviceRef handle = oidn::newDevice(oidn::DeviceType::CPU);

  /// Filters the first three channels of `pixels` in place. False if it was stopped.
  bool run(std::vector<Float4>& pixels, const std::vector<Guides>& guides, const Size& size, bool is_radiance,
           std::function<bool()> carry_on = {}) {
    // The filter takes all outside the picture as black, which dims the corners; so the picture is mirrored outward.
    constexpr int kMargin = 8;
    struct Texel {
      Rgb<float> color;
      Guides guides;
    };
    const Size padded{size.width + 2 * kMargin, size.height + 2 * kMargin};
    const auto mirrored = [](int place, int count) {
      return max(count - 1 - abs(count - 1 - abs(place - kMargin)), 0);
    };
    std::vector<Texel> texels;
    texels.reserve(static_cast<std::size_t>(padded.width) * padded.height);
    for (int y = 0; y < padded.height; ++y) {
      for (int x = 0; x < padded.width; ++x) {
        const std::size_t pixel = std::size_t(mirrored(y, size.height)) * size.width + mirrored(x, size.width);
        texels.push_back({rgb_of(pixels[pixel]), guides[pixel]});
      }
    }

    oidn::FilterRef filter = handle.newFilter("RT");
    const auto set = [&](const char* name, void* first) {
      filter.setImage(name, first, oidn::Format::Float3, padded.width, padded.height, 0, sizeof(Texel));
    };
    set("color", &texels.front().color);
    set("output", &texels.front().color);
    set("albedo", &texels.front().guides.albedo);
    set("normal", &texels.front().guides.normal);
    filter.set("hdr", is_radiance);
    filter.set("quality", is_radiance ? oidn::Quality::High : oidn::Quality::Fast);
    const auto ask = [](void* function, double) { return (*static_cast<std::function<bool()>*>(function))(); };
    if (carry_on) filter.setProgressMonitorFunction(ask, &carry_on);
    filter.commit();
    filter.execute();
    const char* message = nullptr;
    const oidn::Error error = handle.getError(message);
    if (error == oidn::Error::Cancelled) return false;
    if (error != oidn::Error::None) {
      throw Error{{{}, std::string{"the denoiser failed: "} + message, "render with --no-denoise"}};
    }

    for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
      const auto [r, g, b] = texels[(pixel / size.width + kMargin) * padded.width + pixel % size.width + kMargin].color;
      pixels[pixel] = {r, g, b, pixels[pixel][3]};
    }
    return true;
  }
};

bool Denoiser::is_available() { return true; }

Denoiser::Device& Denoiser::device() {
  if (!device_) {
    device_ = std::make_unique<Device>();
    device_->handle.set("numThreads", threads_);
    device_->handle.set("setAffinity", false);
    device_->handle.commit();
  }
  return *device_;
}

double Denoiser::expected_seconds(const Size& size) {
  constexpr int kTrialWidth = 144;
  if (!pace_) {
    const auto trial = [&filters = device()](int width) {
      std::vector<Float4> pixels(static_cast<std::size_t>(width) * width);
      const auto start = std::chrono::steady_clock::now();
      filters.run(pixels, std::vector<Guides>(pixels.size()), {width, width}, true);
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    trial(1);  // loads the weights
    const double to_start = trial(1);
    pace_ = {to_start, max(trial(kTrialWidth) - to_start, 0) / (kTrialWidth * kTrialWidth)};
  }
  return pace_->to_start + pace_->for_pixel * size.width * size.height;
}

bool Denoiser::denoise(Image& image, Film film, const std::function<bool()>& carry_on) {
  // The sums are most of a large picture's memory, and go before the filter takes its own.
  std::vector<bool> met_nothing_solid(image.pixels.size());
  std::vector<bool> is_opaque(image.pixels.size());
  for (std::size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
    film.guides[pixel] = developed_guides(film, pixel);
    met_nothing_solid[pixel] = max_part(rgb_of(image.pixels[pixel])) == 0 && image.pixels[pixel][3] < 0.5f;
    is_opaque[pixel] = film.tallies[pixel].sum[3] == to_float(film.tallies[pixel].count);
  }
  const std::vector<Guides> guides = std::exchange(film, {}).guides;

  if (!device().run(image.pixels, guides, image.size, true, carry_on)) return false;
  if (std::ranges::all_of(image.pixels, [](const Float4& pixel) { return pixel[3] == 1; })) return true;

  // Blurred edges and caught shadows are noise in alpha. The eye sees the light that gets through, so that is filtered.
  std::vector<Float4> clear(image.pixels.size());
  std::ranges::transform(image.pixels, clear.begin(),
                         [](const Float4& p) { return Float4{1 - p[3], 1 - p[3], 1 - p[3], 0}; });
  if (!device().run(clear, guides, image.size, false, carry_on)) return false;
  for (std::size_t pixel = 0; pixel < clear.size(); ++pixel) {
    Float4& color = image.pixels[pixel];
    constexpr float kHaze = 0.006f;  // what the filter leaves where all was clear
    if (!is_opaque[pixel]) color[3] = saturate(1 - mean(rgb_of(clear[pixel])) / (1 - kHaze));
    if (met_nothing_solid[pixel]) color = {0, 0, 0, color[3]};
  }
  return true;
}

#else

struct Denoiser::Device {};

bool Denoiser::is_available() { return false; }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
bool Denoiser::denoise(Image&, Film, const std::function<bool()>&) {
  throw std::logic_error{"this build has no denoiser"};
}

double Denoiser::expected_seconds(const Size&) { return 0; }

#endif

Denoiser::Denoiser(int threads) : threads_(threads) {}
Denoiser::~Denoiser() = default;

}  // namespace sfumato
