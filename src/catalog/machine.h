// The resources of one computer, or of a share of one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "base/names.h"
#include "base/units.h"

namespace tuppence {

struct Gpu {
  std::string device;  ///< What CUDA_VISIBLE_DEVICES calls it.
  std::string model;
  Bytes memory;

  bool operator==(const Gpu&) const = default;
};

struct Machine {
  double cpus = 0;
  Bytes memory;
  std::vector<Gpu> gpus;
};

TUPPENCE_HAS_JSON(Machine);

/// "8 CPUs, 34.4 GB, 2 x A100". Leaves out what is zero.
std::string to_string(const Machine& machine);

enum class Market : std::uint8_t { kOnDemand, kSpot };
inline constexpr auto kMarketNames = names_of<Market>("on-demand", "spot");
TUPPENCE_HAS_JSON(Market);

}  // namespace tuppence
