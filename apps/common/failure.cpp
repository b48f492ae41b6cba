#include "common/failure.hpp"

#include <new>

#include "sfumato/load.hpp"

namespace sfumato::cli {

Failure current_failure(const std::filesystem::path& input) {
  const auto fault = [&](Diagnostic diagnostic) {
    if (diagnostic.where.file.empty()) diagnostic.where.file = input;
    return Failure{kFault, to_string(diagnostic, "error")};
  };
  try {
    throw;
  } catch (const Interrupted&) {
    return {kInterrupted, "Interrupted"};
  } catch (const UsageError& error) {
    return {kWrongUsage, error.what()};
  } catch (const Error& error) {
    return fault(error.diagnostic());
  } catch (const std::bad_alloc&) {
    return fault({.problem = "there is not enough memory", .remedy = "try a smaller picture or model"});
  } catch (const std::exception& error) {
    return fault({.problem = error.what()});
  }
}

}  // namespace sfumato::cli
