"""Memory that cannot grow without end."""

from collections import OrderedDict
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Recent(Generic[Item]):
    """Items by key. Past `capacity` in total size, those unused for longest go; the newest always stays."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._items: OrderedDict[str, tuple[Item, int]] = OrderedDict()
        self._size = 0
        self._lock = Lock()

    def get(self, key: str) -> Item | None:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def keep(self, key: str, item: Item, size: int = 1) -> Item:
        """The item already under `key`, if there is one; else `item`, which is now kept."""
        with self._lock:
            if key not in self._items:
                self._items[key] = item, size
                self._size += size
            self._items.move_to_end(key)
            while self._size > self._capacity and len(self._items) > 1:
                self._size -= self._items.popitem(last=False)[1][1]
            return self._items[key][0]
