// The machines that can be rented, and how fast their GPUs are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/machine.h"

namespace tuppence {

struct GpuSpec {
  std::string model;
  Bytes memory;
  double fp32_tflops = 0;
  double memory_gb_per_s = 0;
};

struct Offer {
  std::string instance_type;
  Machine machine;
  Market market = Market::kOnDemand;
  HourlyPrice price;
  std::string cloud;  ///< Empty for a machine of the user's own.
  std::string region;
  std::string price_date;
  std::string fleet;  ///< The fleet that can launch it, or empty if none can.
};

struct Catalog {
  std::vector<GpuSpec> gpus;
  std::vector<Offer> offers;

  /// Reads the files of tables/, which are built in. A market with no price gives no offer.
  static Result<Catalog> built_in();

  /// The most specific entry that names this GPU.
  [[nodiscard]] std::optional<GpuSpec> spec_of(const Gpu& gpu) const;
};

}  // namespace tuppence
