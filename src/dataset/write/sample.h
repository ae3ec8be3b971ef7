// A sample on its way into a dataset.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/units.h"
#include "dataset/format/fields.h"
#include "dataset/format/tables.h"
#include "image/shrink.h"

namespace tuppence {

/// A class's name, or its number. Names get their numbers once all of them are known.
using Label = std::variant<std::int32_t, std::string>;

/// The number must be kNoLabel, or small enough for a list of classes.
Result<Label> label_from_number(std::int64_t number);

struct FieldValue {
  std::string name;
  FieldType type = FieldType::kBytes;
  std::string bytes;
};

struct Sample {
  std::string key;
  Label label = kNoLabel;
  std::vector<FieldValue> values;
};

/// A sample that has been found sound, as it will be stored.
struct CheckedSample {
  KeyEntry key;
  Label label;
  DataFields fields;
  std::string record;
  std::optional<Shrinking> shrunk;  ///< What was done to its picture, if anything.
};

/// Refuses a sample over the limit on size. Sources call it before they read.
Result<> check_sample_size(Bytes size);

/// Decodes every picture to its end, so that damage shows now and not hours into a job.
Result<CheckedSample> check_sample(Sample sample, const std::optional<Shrinking>& shrinking);

/// Makes a source's own name for a field differ from those that every batch or sample has.
std::string unreserved_field_name(std::string_view name);

}  // namespace tuppence
