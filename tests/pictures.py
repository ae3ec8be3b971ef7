"""Pictures for tests."""

import numpy as np
from PIL import Image


def noisy_picture(width, height, seed):
    """Waves under noise: a pixel that is misplaced or weighted wrongly always shows."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(x * random.uniform(0, 0.3) + y * random.uniform(0, 0.3)) for _ in range(3)]
    levels = 128 + 90 * np.stack(waves, axis=-1) + random.normal(0, 18, (height, width, 3))
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def write_class_folders(folder, count, classes=3):
    """A mix of PNG and of JPEG in each common subsampling, in odd sizes."""
    random = np.random.default_rng(count)
    for index in range(count):
        picture = noisy_picture(*(random.integers(17, 260, 2)), seed=index)
        path = folder / f"class{index % classes}" / f"{index:04}"
        path.parent.mkdir(parents=True, exist_ok=True)
        if index % 4 == 3:
            picture.save(path.with_suffix(".png"))
        else:
            picture.save(path.with_suffix(".jpg"), quality=90, subsampling=index % 4)
    return folder
