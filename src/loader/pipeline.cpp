#include "loader/pipeline.h"

#include <algorithm>
#include <utility>

#include <pthread.h>

#include "dataset/format/record.h"

namespace tuppence {

Pipeline::Pipeline(std::shared_ptr<const Dataset> dataset, const LoaderOptions& options,
                   Position start)
    : dataset_(std::move(dataset)),
      options_(options),
      pool_(std::make_shared<BufferPool>(options.prefetch + 1)),
      steps_(options.order, start, dataset_->store().is_remote()) {
  for (const std::string& field : options_.fields) field_tags_.push_back(field_tag(field));
  if (dataset_->store().is_remote()) read_ahead_ = std::make_unique<ReadAhead>(*dataset_, steps_);
  add_slots();
  for (int i = 0; i < options_.threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

bool Pipeline::wait(Duration patience) {
  std::unique_lock lock(mutex_);
  follow_consumer();
  return has_batch_.wait_for(lock, patience, [&] { return front_is_ready(); });
}

Result<Batch> Pipeline::take() {
  std::unique_lock lock(mutex_);
  follow_consumer();
  has_batch_.wait(lock, [&] { return front_is_ready(); });
  Slot slot = std::move(slots_.front());
  slots_.pop_front();
  add_slots();
  if (slot.error) return *slot.error;
  return std::move(slot.batch);
}

void Pipeline::follow_consumer() {
  const std::uint64_t epoch = slots_.empty() ? steps_.epoch() : slots_.front().step.epoch;
  steps_.enter_epoch(epoch);
  if (read_ahead_) read_ahead_->enter_epoch(epoch);
  add_slots();
}

void Pipeline::add_slots() {
  while (std::ssize(slots_) < options_.prefetch && steps_.has_next()) {
    Slot& slot = slots_.emplace_back(Slot{.step = steps_.next()});
    const std::vector<std::uint64_t>& samples = slot.step.samples;
    slot.batch.labels.resize(samples.size());
    slot.batch.values.resize(samples.size() * field_tags_.size());
    slot.batch.indices.assign(samples.begin(), samples.end());
    if (slot.step.is_filler) slot.batch.indices = {kFillerIndex};
    has_work_.notify_all();
  }
}

Pipeline::Slot* Pipeline::slot_with_work() {
  const auto found = std::ranges::find_if(
      slots_, [](const Slot& slot) { return slot.claimed < slot.step.samples.size(); });
  return found == slots_.end() ? nullptr : &*found;
}

bool Pipeline::front_is_ready() const {
  return slots_.front().finished == slots_.front().step.samples.size();
}

void Pipeline::work(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "tuppence-loader");
  Renderer renderer(options_.recipe);

  std::unique_lock lock(mutex_);
  Slot* slot = nullptr;
  while (has_work_.wait(lock, stop, [&] { return (slot = slot_with_work()) != nullptr; }) &&
         !stop.stop_requested()) {
    const std::size_t place = slot->claimed++;
    lock.unlock();
    const Result<> loaded = load_sample(*slot, place, renderer, stop);
    lock.lock();
    if (!loaded && !slot->error) slot->error = loaded.error();
    if (++slot->finished == slot->step.samples.size()) has_batch_.notify_one();
  }
}

Result<> Pipeline::load_sample(Slot& slot, std::size_t place, Renderer& renderer,
                               const std::stop_token& stop) try {
  const std::uint64_t sample = slot.step.samples[place];
  const auto stored = read_ahead_ ? read_ahead_->take(sample, stop) : dataset_->read(sample);
  // A store that has just failed would only keep us waiting again for the sample's key.
  if (!stored && read_ahead_) return stored.error();
  const Result<> done = stored ? unpack(*stored, slot, place, renderer) : stored.error();
  if (done) return {};
  return done.error().at(dataset_->key(sample).value_or(fmt::format("sample {}", sample)));
} catch (const std::bad_alloc&) {
  return failure("out of memory");
}

Result<> Pipeline::unpack(const StoredSample& stored, Slot& slot, std::size_t place,
                          Renderer& renderer) {
  slot.batch.labels[place] = stored.label;
  for (std::size_t field = 0; field < field_tags_.size(); ++field) {
    if (const auto value = find_value(stored.record, field_tags_[field])) {
      slot.batch.values[field * slot.step.samples.size() + place] = value->bytes;
    }
  }
  if (!options_.wants_pictures) return {};

  const auto picture = find_value(stored.record, field_tag(kImageField));
  if (!picture) return failure("its record has no picture");
  const Random random = options_.order.augmentation_of(slot.step.epoch, slot.step.draws[place]);
  const Size size = TRY(renderer.prepare({picture->bytes, picture->entry_points}, random));
  return renderer.render(TRY(room_for_picture(slot, place, size)));
}

Result<std::byte*> Pipeline::room_for_picture(Slot& slot, std::size_t place, Size size) {
  const std::size_t bytes = size.area() * kChannels * options_.recipe.value_bytes();
  const std::scoped_lock lock(mutex_);
  Batch& batch = slot.batch;
  // The size may depend on the pictures, so the first to get here sets it.
  if (!batch.pictures) {
    batch.pictures = TRY(pool_->take(bytes * batch.indices.size()));
    batch.picture_size = size;
  }
  if (size != batch.picture_size) {
    return bad_input("its size is {}x{}, but another picture in the batch is {}x{}", size.width,
                     size.height, batch.picture_size.width, batch.picture_size.height)
        .with_remedy(
            "Give them one size with CenterCrop or RandomResizedCrop, or use batch_size=1.");
  }
  return batch.pictures.get() + place * bytes;
}

}  // namespace tuppence
