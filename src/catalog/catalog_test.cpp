#include "catalog/catalog.h"

#include "base/base_testing.h"
#include "catalog/gpu_names.h"

namespace tuppence {
namespace {

TEST(GpuNames, MatchWholeWordsOfTheDriversName) {
  EXPECT_TRUE(gpu_name_matches("a100", "NVIDIA A100-SXM4-80GB"));
  EXPECT_TRUE(gpu_name_matches("A100-80GB", "NVIDIA A100 80GB PCIe"));
  EXPECT_TRUE(gpu_name_matches("RTX4090", "NVIDIA GeForce RTX 4090"));
  EXPECT_FALSE(gpu_name_matches("A10", "NVIDIA A100-SXM4-80GB"));
  EXPECT_FALSE(gpu_name_matches("L4", "L40S"));
}

TEST(Catalog, FindsTheMostSpecificSpec) {
  const Catalog catalog = must(Catalog::built_in());
  EXPECT_EQ(catalog.spec_of({.model = "NVIDIA A100-SXM4-80GB"})->model, "A100-80GB");
  EXPECT_EQ(catalog.spec_of({.model = "NVIDIA RTX 6000 Ada Generation"})->model, "RTX6000Ada");
  EXPECT_FALSE(catalog.spec_of({.model = "Unheard Of"}));
}

TEST(Catalog, EveryOfferHasAPriceAndADate) {
  const Catalog catalog = must(Catalog::built_in());
  ASSERT_GT(catalog.offers.size(), 100U);
  for (const Offer& offer : catalog.offers) {
    EXPECT_GT(offer.price.per_hour, Money{}) << offer.instance_type;
    EXPECT_FALSE(offer.price_date.empty());
  }
}

}  // namespace
}  // namespace tuppence
