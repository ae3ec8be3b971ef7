#include "catalog/catalog.h"

#include "base/csv.h"
#include "base/embedded.h"
#include "base/text.h"
#include "catalog/gpu_names.h"

namespace tuppence {

std::span<const EmbeddedFile> catalog_tables();

namespace {

template <class ReadRow>
Result<> read_table(std::string_view name, const std::vector<std::string_view>& columns,
                    const ReadRow& read_row) {
  const auto file = std::ranges::find(catalog_tables(), name, &EmbeddedFile::path);
  for (const CsvRow& row : TRY(read_csv(file->content, name, columns))) {
    TRY(at(fmt::format("{}:{}", name, row.line), read_row(row.cells)));
  }
  return {};
}

Result<double> number(std::string_view cell) {
  if (const auto value = parse_number<double>(cell)) return *value;
  return bad_input("'{}' is not a number", cell);
}

Result<> read_gpus(Catalog& catalog) {
  return read_table("gpus.csv", {"model", "memory_gib", "fp32_tflops", "memory_gb_per_s"},
                    [&](const std::vector<std::string>& cells) -> Result<> {
                      GpuSpec& spec = catalog.gpus.emplace_back(GpuSpec{.model = cells[0]});
                      spec.memory = TRY(parse_bytes(cells[1] + "GiB"));
                      spec.fp32_tflops = TRY(number(cells[2]));
                      spec.memory_gb_per_s = TRY(number(cells[3]));
                      return {};
                    });
}

Result<std::vector<Gpu>> gpus_of(const Catalog& catalog, const std::string& model, int count) {
  std::vector<Gpu> gpus;
  const auto spec = std::ranges::find(catalog.gpus, model, &GpuSpec::model);
  for (int device = 0; device < count; ++device) {
    if (spec == catalog.gpus.end()) return bad_input("there is no GPU called '{}'", model);
    gpus.push_back({std::to_string(device), model, spec->memory});
  }
  return gpus;
}

Result<> read_offers(Catalog& catalog) {
  return read_table("prices.csv",
                    {"instance_type", "cloud", "region", "date", "cpus", "memory_gib", "gpu",
                     "gpus", "on_demand", "spot"},
                    [&](const std::vector<std::string>& cells) -> Result<> {
                      Offer offer{.instance_type = cells[0],
                                  .cloud = cells[1],
                                  .region = cells[2],
                                  .price_date = cells[3]};
                      offer.machine.cpus = TRY(number(cells[4]));
                      offer.machine.memory = TRY(parse_bytes(cells[5] + "GiB"));
                      offer.machine.gpus =
                          TRY(gpus_of(catalog, cells[6], static_cast<int>(TRY(number(cells[7])))));
                      for (const auto& [market, price] : {std::pair{Market::kOnDemand, cells[8]},
                                                          std::pair{Market::kSpot, cells[9]}}) {
                        if (price.empty()) continue;
                        offer.market = market;
                        offer.price.per_hour = TRY(parse_money(price));
                        catalog.offers.push_back(offer);
                      }
                      return {};
                    });
}

}  // namespace

Result<Catalog> Catalog::built_in() {
  Catalog catalog;
  TRY(read_gpus(catalog));
  TRY(read_offers(catalog));
  return catalog;
}

std::optional<GpuSpec> Catalog::spec_of(const Gpu& gpu) const {
  std::optional<GpuSpec> best;
  for (const GpuSpec& spec : gpus) {
    const bool is_more_specific = !best || spec.model.size() > best->model.size();
    if (is_more_specific && gpu_name_matches(spec.model, gpu.model)) best = spec;
  }
  return best;
}

}  // namespace tuppence
