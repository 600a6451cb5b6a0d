//! ed25519-simd: a signature to a lane, and a verdict for each. It builds only for AVX-512 IFMA.

#[path = "../../job.rs"]
mod job;

use ed25519_simd::{VerifyInput, Zip215Verifier};
use std::cell::RefCell;

thread_local! {
    // It holds tables, and its manual says to make it once.
    static VERIFIER: RefCell<Zip215Verifier> = RefCell::new(Zip215Verifier::new());
}

#[unsafe(no_mangle)]
pub extern "C" fn verify(job: &job::Job) {
    VERIFIER.with_borrow_mut(|verifier| {
        job.verify_each_call(
            |(&public_key, message, &signature)| VerifyInput { public_key, signature, message },
            |inputs, verdicts| verifier.verify_batch(inputs, verdicts),
        )
    });
}
