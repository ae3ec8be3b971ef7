#include "job/journal.h"

#include <cmath>

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

const std::vector<Record> kRecords{
    {Time(1s), Running{true}},
    {Time(2s), Output{std::string("\xFF\0 not UTF-8", 12)}},
    {Time(3s), Metrics{7, {{"loss", NAN}, {"lr", 0.1}}}},
    {Time(4s), Ended{Outcome::kFailed, 3, "why"}},
};

std::string encode_all(const std::vector<Record>& records) {
  std::string bytes;
  for (const Record& record : records) bytes += encode_record(record);
  return bytes;
}

TEST(Journal, KeepsNanAndRawBytes) {
  const auto records = must(decode_records(encode_all(kRecords))).records;
  ASSERT_EQ(records.size(), kRecords.size());
  EXPECT_EQ(std::get<Output>(records[1].event).bytes, std::get<Output>(kRecords[1].event).bytes);
  EXPECT_TRUE(std::isnan(std::get<Metrics>(records[2].event).values[0].second));
  EXPECT_EQ(std::get<Ended>(records[3].event).exit_code, 3);
  EXPECT_EQ(records[3].time, Time(4s));
}

TEST(Journal, CutAtAnyByteItReadsOnWithNothingLostOrRepeated) {
  const std::string whole = encode_all(kRecords);
  for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
    const auto first = must(decode_records(whole.substr(0, cut)));
    const auto rest = must(decode_records(whole.substr(first.bytes)));
    ASSERT_EQ(encode_all(first.records) + encode_all(rest.records), whole) << cut;
  }
}

TEST(Journal, DamagedAtAnyByteItGivesOnlyWhatCameBefore) {
  const std::string whole = encode_all(kRecords);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 0x04;
    const auto decoded = must(decode_records(damaged));
    ASSERT_LE(decoded.bytes, at);
    ASSERT_EQ(encode_all(decoded.records), whole.substr(0, decoded.bytes));
  }
}

}  // namespace
}  // namespace tuppence
