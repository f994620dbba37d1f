//! Keeps an evenly spaced sample of a series, so that memory stays bounded however long it grows.

/// Keeps every `stride`th item of a series. When the sample is full, the stride doubles, which
/// drops every other item. The newest item and all pinned items are always kept.
pub struct Sample<T> {
    entries: Vec<Entry<T>>,
    /// The number of entries at which the sample is full.
    limit: usize,
    stride: usize,
    /// How many items have been pushed, including those that were dropped since.
    pushed: usize,
}

struct Entry<T> {
    item: T,
    /// The item's position in the whole series, from 0.
    position: usize,
    is_pinned: bool,
}

impl<T> Entry<T> {
    fn is_kept_at(&self, stride: usize) -> bool {
        self.is_pinned || self.position.is_multiple_of(stride)
    }
}

impl<T> Sample<T> {
    pub fn new(limit: usize) -> Self {
        Self { entries: Vec::new(), limit, stride: 1, pushed: 0 }
    }

    /// Adds an item that may be dropped when later ones arrive.
    pub fn push(&mut self, item: T) {
        self.add(Entry { item, position: self.pushed, is_pinned: false });
    }

    /// Adds an item that is never dropped.
    pub fn push_pinned(&mut self, item: T) {
        self.add(Entry { item, position: self.pushed, is_pinned: true });
    }

    fn add(&mut self, entry: Entry<T>) {
        // The last entry may have been kept only because it was the newest.
        self.entries.pop_if(|last| !last.is_kept_at(self.stride));
        if self.entries.len() >= self.limit {
            self.stride *= 2;
            self.entries.retain(|earlier| earlier.is_kept_at(self.stride));
        }
        self.entries.push(entry);
        self.pushed += 1;
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.entries.last_mut().map(|entry| &mut entry.item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|entry| &entry.item)
    }
}
