#include "render/denoise.hpp"

#include <algorithm>

#include "render/develop.hpp"
#include "sfumato/error.hpp"

#ifdef SFUMATO_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace sfumato {

#ifdef SFUMATO_HAS_DENOISER

struct Denoiser::Device {
  oidn::DeviceRef handle = oidn::newDevice(oidn::DeviceType::CPU);

  /// Filters the first three channels of `pixels` in place.
  void run(std::vector<Float4>& pixels, std::vector<Guides>& guides, const Size& size, bool is_radiance) {
    oidn::FilterRef filter = handle.newFilter("RT");
    const auto set = [&](const char* name, void* first, std::size_t stride) {
      filter.setImage(name, first, oidn::Format::Float3, size.width, size.height, 0, stride);
    };
    set("color", pixels.data(), sizeof(Float4));
    set("output", pixels.data(), sizeof(Float4));
    set("albedo", &guides.front().albedo, sizeof(Guides));
    set("normal", &guides.front().normal, sizeof(Guides));
    filter.set("hdr", is_radiance);
    filter.commit();
    filter.execute();
    if (const char* message = nullptr; handle.getError(message) != oidn::Error::None) {
      throw Error{{{}, std::string{"the denoiser failed: "} + message, "render with --no-denoise"}};
    }
  }
};

bool Denoiser::is_available() { return true; }

void Denoiser::denoise(Image& image, const Film& film) {
  if (!device_) {
    device_ = std::make_unique<Device>();
    device_->handle.set("numThreads", threads_);
    device_->handle.set("setAffinity", false);
    device_->handle.commit();
  }
  std::vector<Guides> guides = film.guides;
  for (std::size_t pixel = 0; pixel < guides.size(); ++pixel) {
    const float count = to_float(max(film.tallies[pixel].count, 1));
    guides[pixel] = {min(guides[pixel].albedo / count, splat(1.f)), guides[pixel].normal / count};
  }
  device_->run(image.pixels, guides, image.size, true);
  if (std::ranges::all_of(image.pixels, [](const Float4& pixel) { return pixel[3] == 1; })) return;

  // Blurred edges and caught shadows are noise in alpha. What is wholly clear or wholly opaque stays so.
  std::vector<Float4> alpha(image.pixels.size());
  std::ranges::transform(image.pixels, alpha.begin(), [](const Float4& p) { return Float4{p[3], p[3], p[3], 0}; });
  device_->run(alpha, guides, image.size, false);
  for (std::size_t pixel = 0; pixel < alpha.size(); ++pixel) {
    const float filtered = saturate(mean(rgb_of(alpha[pixel])));
    Float4& color = image.pixels[pixel];
    const bool is_settled = (color[3] == 0 || color[3] == 1) && abs(filtered - color[3]) < 0.01f;
    if (!is_settled) color[3] = filtered;
    if (max_part(rgb_of(developed(film, pixel))) == 0 && color[3] < 0.5f) color = {0, 0, 0, color[3]};
  }
}

#else

struct Denoiser::Device {};

bool Denoiser::is_available() { return false; }

void Denoiser::denoise(Image&, const Film&) { throw std::logic_error{"this build has no denoiser"}; }

#endif

double Denoiser::expected_seconds(const Size& size, int threads) {
  constexpr double kCoreSecondsForPixel = 5e-6;
  return 0.1 + kCoreSecondsForPixel * size.width * size.height / threads;
}

Denoiser::Denoiser(int threads) : threads_(threads) {}
Denoiser::~Denoiser() = default;

}  // namespace sfumato
