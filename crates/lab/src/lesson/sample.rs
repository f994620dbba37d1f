//! Keeps a series within bounds, however long it grows.

/// An even sample of a series, with its last item and those that are pinned.
pub struct Sample<T> {
    /// Each with its place in the series. A pinned item has 0, which every stride keeps.
    items: Vec<(usize, T)>,
    limit: usize,
    stride: usize,
    /// The length of the whole series.
    seen: usize,
}

impl<T> Sample<T> {
    pub fn new(limit: usize) -> Self {
        Self { items: Vec::new(), limit, stride: 1, seen: 0 }
    }

    pub fn push(&mut self, item: T, is_pinned: bool) {
        self.items.pop_if(|(place, _)| !place.is_multiple_of(self.stride));
        if self.items.len() >= self.limit {
            self.stride *= 2;
            self.items.retain(|(place, _)| place.is_multiple_of(self.stride));
        }
        self.items.push((if is_pinned { 0 } else { self.seen }, item));
        self.seen += 1;
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.items.last_mut().map(|(_, item)| item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }
}
