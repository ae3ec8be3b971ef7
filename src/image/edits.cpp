#include "image/edits.h"

namespace tuppence {

void Edits::reset(Size size) {
  all_.clear();
  size_ = size;
}

void Edits::add(const Change& change) {
  all_.push_back({size_, change});
  if (const auto* crop = std::get_if<Crop>(&change)) size_ = crop->part.size();
  if (const auto* scale = std::get_if<Scale>(&change)) size_ = scale->size;
}

}  // namespace tuppence
