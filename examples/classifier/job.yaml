name: classifier
run: python train.py --epochs "$epochs" --lr "$lr" --batch-size "$batch_size" --size "$size" --least-crop "$least_crop"
params:
  epochs: 8
  lr: 0.003
  batch_size: 128
  size: 28        # Pictures are trained on at this many pixels a side.
  least_crop: 1   # Below 1, each is a random crop of at least this share of its area.
data:
  train: data/train
  test: data/test
outputs: [model.pt]
deadline: 1h
