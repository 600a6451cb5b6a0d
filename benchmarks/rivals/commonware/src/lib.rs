//! Commonware: lanes and a batch equation, which gives one verdict for all its rows.

#[path = "../../rows.rs"]
mod rows;

use commonware_codec::{Copying, DecodeExt};
use commonware_cryptography::{BatchEntry, BatchVerifier};
use commonware_cryptography_curve25519::signing::{Signature, VerifyingKey};
use commonware_parallel::Sequential;

type Item<'a> = (VerifyingKey, &'a [u8], Signature);

fn all_valid(items: &[Item]) -> bool {
    if let [(public_key, message, signature)] = items {
        return public_key.verify(b"", message, signature);
    }
    VerifyingKey::verify_batch(
        &mut rand::rng(),
        items,
        |_, (public_key, message, signature)| BatchEntry { namespace: b"", message, public_key, signature },
        &Sequential,
    )
}

/// The library leaves the search for bad rows to its user. This one tries a failed batch again in groups of
/// 64, then of 8, then row by row, which suits a few bad rows far better than going row by row at once.
fn decide(items: &[Item], verdicts: &mut [bool]) {
    if all_valid(items) {
        verdicts.fill(true);
    } else if let Some(size) = [64, 8, 1].into_iter().find(|&size| size < items.len()) {
        for (items, verdicts) in items.chunks(size).zip(verdicts.chunks_mut(size)) {
            decide(items, verdicts);
        }
    }
}

/// The library puts the length of a namespace before each message, so each must start with a zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn verify(rows: &rows::Rows) {
    rows.for_each_call(|rows, verdicts| {
        let items: Vec<Item> = rows
            .iter()
            .map(|&(key, message, signature)| {
                (
                    VerifyingKey::decode(Copying(key)).unwrap(),
                    &message[1..],
                    Signature::decode(Copying(signature)).unwrap(),
                )
            })
            .collect();
        decide(&items, verdicts);
    });
}
