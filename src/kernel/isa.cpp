#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "kernel/tracer.hpp"
#include "sfumato/error.hpp"
#include "util/suggest.hpp"

extern "C" sfumato::MakeTracer sfumato_tracer_avx512, sfumato_tracer_avx2, sfumato_tracer_sse4, sfumato_tracer_neon;

namespace sfumato {

std::vector<Isa> usable_isas() {
  std::vector<Isa> isas;
#ifdef SFUMATO_HAS_avx512
  if (__builtin_cpu_supports("x86-64-v4")) isas.push_back({"avx512", 16, sfumato_tracer_avx512});
#endif
#ifdef SFUMATO_HAS_avx2
  if (__builtin_cpu_supports("x86-64-v3")) isas.push_back({"avx2", 8, sfumato_tracer_avx2});
#endif
#ifdef SFUMATO_HAS_sse4
  if (__builtin_cpu_supports("x86-64-v2")) isas.push_back({"sse4", 4, sfumato_tracer_sse4});
#endif
#ifdef SFUMATO_HAS_neon
  isas.push_back({"neon", 4, sfumato_tracer_neon});
#endif
  return isas;
}

Isa chosen_isa() {
  const std::vector<Isa> isas = usable_isas();
  if (isas.empty())
    throw Error{{{}, "this processor lacks the SIMD instructions of this build", "SSE4.2 is the least"}};
  const char* setting = std::getenv("SFUMATO_ISA");
  if (setting == nullptr || *setting == '\0') return isas.front();

  std::string wanted = setting;
  std::ranges::transform(wanted, wanted.begin(), [](unsigned char c) { return std::tolower(c); });
  std::erase(wanted, '-');
  std::vector<std::string> names;
  for (const Isa& isa : isas) {
    if (isa.name == wanted) return isa;
    names.emplace_back(isa.name);
  }
  throw Error{{{}, fmt::format("SFUMATO_ISA is '{}', which cannot run here", setting), suggest_name(wanted, names)}};
}

}  // namespace sfumato
