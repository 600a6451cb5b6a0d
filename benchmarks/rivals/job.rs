//! The structs of `job.h`, and the loops that the rivals in Rust share.
#![allow(dead_code)] // no rival needs them all

#[repr(C)]
pub struct Column {
    data: *mut u8,
    count: usize,
    width: usize,
}

impl Column {
    pub fn row(&self, i: usize) -> &[u8] {
        assert!(i < self.count);
        unsafe { std::slice::from_raw_parts(self.data.add(i * self.width), self.width) }
    }

    pub fn array<const N: usize>(&self, i: usize) -> &[u8; N] {
        self.row(i).try_into().unwrap()
    }
}

#[repr(C)]
pub struct Job {
    out: Column,
    pub inputs: [Column; 3],
    rows_per_call: usize,
}

/// A public key, a message and a signature.
pub type Signed<'a> = (&'a [u8; 32], &'a [u8], &'a [u8; 64]);

impl Job {
    /// Gives each row of the output what `compute` returns for its index.
    pub fn fill<const N: usize>(&self, mut compute: impl FnMut(usize) -> [u8; N]) {
        assert_eq!(self.out.width, N);
        let rows = unsafe { std::slice::from_raw_parts_mut(self.out.data.cast(), self.out.count) };
        for (i, row) in rows.iter_mut().enumerate() {
            *row = compute(i);
        }
    }

    fn signed(&self, i: usize) -> Signed<'_> {
        let [keys, messages, signatures] = &self.inputs;
        (keys.array(i), messages.row(i), signatures.array(i))
    }

    pub fn verify_each_row(&self, is_valid: impl Fn(Signed) -> bool) {
        self.fill(|i| [is_valid(self.signed(i)).into()]);
    }

    /// Makes each row into the rival's own `Item`. Hands `verify` those of each call, and their verdicts' place.
    pub fn verify_each_call<'a, Item>(
        &'a self,
        item: impl Fn(Signed<'a>) -> Item,
        mut verify: impl FnMut(&[Item], &mut [bool]),
    ) {
        assert_eq!(self.out.width, 1);
        let verdicts = unsafe { std::slice::from_raw_parts_mut(self.out.data.cast(), self.out.count) };
        let mut items = Vec::new();
        for (call, verdicts) in verdicts.chunks_mut(self.rows_per_call).enumerate() {
            let first = call * self.rows_per_call;
            items.clear();
            items.extend((first..first + verdicts.len()).map(|i| item(self.signed(i))));
            verify(&items, verdicts);
        }
    }
}

/// For a library that gives one verdict for a batch, and leaves finding the bad rows to its user. A failed batch
/// is tried again in groups of 64, of 8 and of 1, which suits a few bad rows far better than going row by row.
pub fn search<Item>(items: &[Item], verdicts: &mut [bool], all_valid: fn(&[Item]) -> bool) {
    if all_valid(items) {
        verdicts.fill(true);
    } else if let Some(size) = [64, 8, 1].into_iter().find(|&size| size < items.len()) {
        for (items, verdicts) in items.chunks(size).zip(verdicts.chunks_mut(size)) {
            search(items, verdicts, all_valid);
        }
    }
}
