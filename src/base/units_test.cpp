#include "base/units.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Units, SizesAreDecimalOrBinaryAsWritten) {
  EXPECT_EQ(must(parse_bytes("32GB")), gigabytes(32));
  EXPECT_EQ(must(parse_bytes(" 1.5 gib ")).count, 3U << 29);
  EXPECT_EQ(must(parse_bytes("512m")), megabytes(512));
}

TEST(Units, ASizeNeedsAKnownUnit) {
  for (const char* text : {"32", "", "GB", "-1GB", "1,5GB", "3 GB extra", "99999999999TB"}) {
    EXPECT_THAT(error_of(parse_bytes(text)), HasSubstr("is not a size")) << text;
  }
}

TEST(Units, DurationsAddUpTheirParts) {
  EXPECT_EQ(must(parse_duration("1h30m")), 90min);
  EXPECT_EQ(must(parse_duration("2 days")), 48h);
  EXPECT_EQ(must(parse_duration("1.5")), 1500ms);
  for (const char* text : {"", "soon", "1h30", "-5", "nan", "1e99", "12:00"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Units, MoneyMayHaveADollarSign) {
  EXPECT_EQ(must(parse_money("$12.50")), Money{12.5});
  EXPECT_FALSE(parse_money("12,50"));
  EXPECT_FALSE(parse_money("-1"));
}

TEST(Units, TextRoundsIntoTheNextUnit) {
  EXPECT_EQ(to_string(Bytes{999'999}), "1 MB");
  EXPECT_EQ(to_string(Duration(59'900ms)), "1m00s");
  EXPECT_EQ(to_string(Duration(25h)), "1d01h");
  EXPECT_EQ(to_string(Money{0.012}), "$0.012");
}

}  // namespace
}  // namespace tuppence
