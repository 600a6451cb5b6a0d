//! ed25519-simd: a signature to a lane, and a verdict for each. It builds only for AVX-512 IFMA.

#[path = "../../rows.rs"]
mod rows;

use ed25519_simd::{VerifyInput, Zip215Verifier};
use std::cell::RefCell;

thread_local! {
    // It holds tables, and its manual says to make it once.
    static VERIFIER: RefCell<Zip215Verifier> = RefCell::new(Zip215Verifier::new());
}

#[unsafe(no_mangle)]
pub extern "C" fn verify(rows: &rows::Rows) {
    VERIFIER.with_borrow_mut(|verifier| {
        rows.for_each_call(|rows, verdicts| {
            let inputs: Vec<_> = rows
                .iter()
                .map(|&(&public_key, message, &signature)| VerifyInput { public_key, signature, message })
                .collect();
            verifier.verify_batch(&inputs, verdicts);
        })
    });
}
