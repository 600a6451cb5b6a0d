//! The rows of one call, as `benchmarks/sections/rivals.py` passes them to each rival.

/// The caller keeps `count` rows alive in each column. Every message has `length` bytes.
#[repr(C)]
pub struct Rows {
    verdicts: *mut bool,
    keys: *const [u8; 32],
    messages: *const u8,
    signatures: *const [u8; 64],
    count: usize,
    length: usize,
    rows_per_call: usize,
}

/// A public key, a message and a signature.
pub type Row<'a> = (&'a [u8; 32], &'a [u8], &'a [u8; 64]);

impl Rows {
    /// Hands `verify` the rows of each call, and the place for their verdicts.
    pub fn for_each_call(&self, mut verify: impl FnMut(&[Row], &mut [bool])) {
        use std::slice::{from_raw_parts, from_raw_parts_mut};
        let verdicts = unsafe { from_raw_parts_mut(self.verdicts, self.count) };
        let keys = unsafe { from_raw_parts(self.keys, self.count) };
        let messages = unsafe { from_raw_parts(self.messages, self.count * self.length) };
        let signatures = unsafe { from_raw_parts(self.signatures, self.count) };
        let rows: Vec<Row> = (0..self.count)
            .map(|i| (&keys[i], &messages[i * self.length..][..self.length], &signatures[i]))
            .collect();
        for (rows, verdicts) in rows.chunks(self.rows_per_call).zip(verdicts.chunks_mut(self.rows_per_call)) {
            verify(rows, verdicts);
        }
    }
}
