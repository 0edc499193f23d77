"""Grouping that keeps the order of what it is given."""

from collections.abc import Callable, Hashable, Iterable


def grouped[ItemT, KeyT: Hashable](
    items: Iterable[ItemT], key: Callable[[ItemT], KeyT]
) -> dict[KeyT, list[ItemT]]:
    groups: dict[KeyT, list[ItemT]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
