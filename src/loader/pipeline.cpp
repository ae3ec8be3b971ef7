#include "loader/pipeline.h"

#include <algorithm>
#include <utility>

#include <pthread.h>

namespace tuppence {

Pipeline::Pipeline(std::shared_ptr<const Dataset> dataset, const LoaderOptions& options,
                   Position start)
    : dataset_(std::move(dataset)),
      options_(options),
      pool_(std::make_shared<BufferPool>(options.prefetch + 1)),
      next_position_(start) {
  for (int i = 0; i < options_.prefetch; ++i) add_slot();
  for (int i = 0; i < options_.threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

bool Pipeline::wait(Duration patience) {
  std::unique_lock lock(mutex_);
  return has_batch_.wait_for(lock, patience, [&] { return front_is_ready(); });
}

Result<Batch> Pipeline::take() {
  std::unique_lock lock(mutex_);
  has_batch_.wait(lock, [&] { return front_is_ready(); });
  Slot slot = std::move(slots_.front());
  slots_.pop_front();
  add_slot();
  has_work_.notify_all();
  if (slot.error) return *slot.error;
  return std::move(slot.batch);
}

void Pipeline::add_slot() {
  const Order& order = options_.order;
  if (order.is_end_of_epoch(next_position_)) next_position_ = {.epoch = next_position_.epoch + 1};
  Slot& slot = slots_.emplace_back(Slot{.step = order.step_at(next_position_)});
  next_position_ = order.after_step(next_position_);
  slot.batch.labels.resize(slot.step.samples.size());
  slot.batch.indices.assign(slot.step.samples.begin(), slot.step.samples.end());
  if (slot.step.is_filler) slot.batch.indices = {kFillerIndex};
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
  EncodedImage encoded;

  std::unique_lock lock(mutex_);
  Slot* slot = nullptr;
  while (has_work_.wait(lock, stop, [&] { return (slot = slot_with_work()) != nullptr; }) &&
         !stop.stop_requested()) {
    const std::size_t place = slot->claimed++;
    lock.unlock();
    auto loaded = load_sample(*slot, place, renderer, encoded);
    if (!loaded) {
      const std::uint64_t sample = slot->step.samples[place];
      loaded = loaded.error().at(dataset_->key(sample).value_or(fmt::format("sample {}", sample)));
    }
    lock.lock();
    if (!loaded && !slot->error) slot->error = loaded.error();
    if (++slot->finished == slot->step.samples.size()) has_batch_.notify_one();
  }
}

Result<> Pipeline::load_sample(Slot& slot, std::size_t place, Renderer& renderer,
                               EncodedImage& encoded) try {
  const std::uint64_t sample = slot.step.samples[place];
  slot.batch.labels[place] = TRY(dataset_->label(sample));
  TRY(dataset_->read_image(sample, encoded));
  const Random random = options_.order.augmentation_of(slot.step.epoch, sample);
  const Size size = TRY(renderer.prepare(encoded, random));
  return renderer.render(TRY(room_for_picture(slot, place, size)));
} catch (const std::bad_alloc&) {
  return failure("out of memory");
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
