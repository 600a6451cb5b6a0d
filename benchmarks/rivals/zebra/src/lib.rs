//! ed25519-zebra, on curve25519-dalek: a batch equation, which gives one verdict for all its rows.

#[path = "../../job.rs"]
mod job;

use ed25519_zebra::{Signature, SigningKey, VerificationKeyBytes, batch};
use job::{Job, Signed};

/// An item holds the hash of its message, so the search for bad rows hashes nothing again.
fn item((&key, message, signature): Signed) -> batch::Item {
    (VerificationKeyBytes::from(key), Signature::from_bytes(signature), message).into()
}

fn all_valid(items: &[batch::Item]) -> bool {
    if let [item] = items {
        return item.clone().verify_single().is_ok();
    }
    let mut verifier = batch::Verifier::new();
    for item in items {
        verifier.queue(item.clone());
    }
    verifier.verify(rand::rng()).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn verify(job: &Job) {
    job.verify_each_call(item, |items, verdicts| job::search(items, verdicts, all_valid));
}

#[unsafe(no_mangle)]
pub extern "C" fn sign(job: &Job) {
    let [seed, messages, _] = &job.inputs;
    let key = SigningKey::from_bytes(seed.array(0));
    job.fill(|i| key.sign(messages.row(i)).to_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn keygen(job: &Job) {
    job.fill::<32>(|i| VerificationKeyBytes::from(&SigningKey::from_bytes(job.inputs[0].array(i))).into());
}
