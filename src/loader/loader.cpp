#include "loader/loader.h"

#include <utility>

namespace tuppence {

Result<Loader> Loader::open(std::shared_ptr<const Dataset> dataset, LoaderOptions options) {
  options.order.samples = dataset->size();
  options.order.sample_bytes = dataset->manifest().mean_record_bytes();
  Loader loader;
  loader.dataset_ = std::move(dataset);
  loader.options_ = std::move(options);
  TRY(loader.set_balance(loader.options_.balance));
  TRY(loader.options_.order.check());
  return loader;
}

bool Loader::wait(Duration patience) {
  return options_.order.is_end_of_epoch(position_) || pipeline().wait(patience);
}

Result<std::optional<Batch>> Loader::next() {
  if (options_.order.is_end_of_epoch(position_)) {
    position_ = {.epoch = position_.epoch + 1};
    return std::nullopt;
  }
  auto batch = pipeline().take();
  if (!batch) {
    pipeline_.reset();
    return batch.error();
  }
  position_ = options_.order.after_step(position_);
  return *std::move(batch);
}

LoaderState Loader::state() const {
  const Order& order = options_.order;
  return {.dataset = dataset_->version().manifest.digest,
          .split = dataset_->split() ? dataset_->split()->text() : "",
          .shuffle = order.shuffle,
          .balance = order.balance != nullptr,
          .seed = order.seed,
          .global_batch_size = order.global_batch_size,
          .position = position_};
}

Result<> Loader::restore(const LoaderState& state) {
  if (const LoaderState own = this->state();
      state.dataset != own.dataset || state.split != own.split) {
    return bad_input("the state is of dataset version {}{}{}, but this loader reads {}",
                     state.dataset.short_hex(), state.split.empty() ? "" : "#", state.split,
                     dataset_->uri())
        .with_remedy("Open that version, or start an epoch of this one with set_epoch().");
  }
  if (state.position.offset > dataset_->size()) {
    return bad_input("the state's offset is past the end of the dataset");
  }
  TRY(set_balance(state.balance));
  pipeline_.reset();
  options_.order.shuffle = state.shuffle;
  options_.order.seed = state.seed;
  position_ = state.position;
  return {};
}

Result<> Loader::set_balance(bool balance) {
  auto& classes = options_.order.balance;
  if (!balance) classes.reset();
  if (balance && !classes) {
    classes =
        std::make_shared<const ClassBalance>(TRY(ClassBalance::of(TRY(dataset_->all_labels()))));
  }
  return {};
}

Pipeline& Loader::pipeline() {
  if (!pipeline_) pipeline_ = std::make_unique<Pipeline>(dataset_, options_, position_);
  return *pipeline_;
}

}  // namespace tuppence
