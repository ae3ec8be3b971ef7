"""A stand-in for torch's CUDA, which keeps a record of what is asked of it.

Its GPUs' tensors are on the CPU. A copy is made only when a stream waits for it, so a source that
is overwritten too early, or a result that is not waited for, shows as wrong values. As torch's own
allocator does, it keeps a pinned block for the copies that are under way.
"""

import contextlib
import threading

import torch


class Stream:
    def __init__(self, gpu):
        self.device = torch.device("cuda", gpu)
        self.copies = []

    def record_event(self):
        copies, self.copies = self.copies, []
        return copies

    def wait_event(self, copies):
        for source, target in copies:
            target.copy_(source)


class Place(threading.local):
    gpu = 0
    stream = None


class FakeCuda:
    def __init__(self, monkeypatch, gpus=4):
        self.is_initialized = False
        self.contexts = set()
        self.pinned_by_copy = []  # The shape of each.
        self.copies = []  # Whether each was from pinned memory, and on a stream of its own.
        self.place = Place()
        self._default_streams = [Stream(gpu) for gpu in range(gpus)]
        self._empty, self._to = torch.empty, torch.Tensor.to
        for name, value in {
            "is_available": lambda: True,
            "is_initialized": lambda: self.is_initialized,
            "device_count": lambda: gpus,
            "current_device": lambda: self.place.gpu,
            "current_stream": lambda device: self._default_streams[device.index],
            "device": lambda gpu: self._on("gpu", gpu),
            "stream": lambda stream: self._on("stream", stream),
            "Stream": lambda: Stream(self._use_current_gpu()),
        }.items():
            monkeypatch.setattr(torch.cuda, name, value)
        monkeypatch.setattr(torch, "empty", self._allocate)
        for name, method in {
            "is_pinned": lambda tensor: hasattr(tensor.untyped_storage(), "is_fake_pinned"),
            "pin_memory": lambda tensor: self._pin(tensor),
            "to": lambda tensor, *to, **how: self._copy(tensor, *to, **how),
            "record_stream": lambda tensor, stream: setattr(tensor, "used_on", stream.device),
        }.items():
            monkeypatch.setattr(torch.Tensor, name, method)

    @contextlib.contextmanager
    def _on(self, name, value):
        before = getattr(self.place, name)
        setattr(self.place, name, value)
        try:
            yield
        finally:
            setattr(self.place, name, before)

    def _use_current_gpu(self):
        self.is_initialized = True
        self.contexts.add(self.place.gpu)
        return self.place.gpu

    def _mark_pinned(self, tensor):
        self._use_current_gpu()
        tensor.untyped_storage().is_fake_pinned = True
        return tensor

    def _allocate(self, *shape, pin_memory=False, **options):
        tensor = self._empty(*shape, **options)
        return self._mark_pinned(tensor) if pin_memory else tensor

    def _pin(self, tensor):
        if tensor.is_pinned():
            return tensor
        self.pinned_by_copy.append(tensor.shape)
        return self._mark_pinned(tensor.clone())

    def _copy(self, tensor, device, non_blocking=False):
        if getattr(device, "type", None) != "cuda":
            return self._to(tensor, device)
        self.contexts.add(device.index)
        self.copies.append((tensor.is_pinned(), non_blocking and self.place.stream is not None))
        target = torch.zeros_like(tensor)
        # Only torch's own pinned memory is safe until the copy ends. Other memory is read at once.
        self.place.stream.copies.append((tensor if tensor.is_pinned() else tensor.clone(), target))
        return target
