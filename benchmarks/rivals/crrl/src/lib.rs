//! crrl: a row at a time, on the 64-bit multiplier.

#[path = "../../job.rs"]
mod job;

use crrl::ed25519::{PrivateKey, PublicKey};
use crrl::x25519::{x25519, x25519_base};
use job::Job;

#[unsafe(no_mangle)]
pub extern "C" fn verify(job: &Job) {
    job.verify_each_row(|(key, message, signature)| {
        PublicKey::decode(key).is_some_and(|key| key.verify_raw(signature, message))
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn sign(job: &Job) {
    let [seed, messages, _] = &job.inputs;
    let key = PrivateKey::decode(seed.row(0)).unwrap();
    job.fill(|i| key.sign_raw(messages.row(i)));
}

#[unsafe(no_mangle)]
pub extern "C" fn keygen(job: &Job) {
    job.fill(|i| PrivateKey::decode(job.inputs[0].row(i)).unwrap().public_key.encoded);
}

#[unsafe(no_mangle)]
pub extern "C" fn x25519_keygen(job: &Job) {
    job.fill(|i| x25519_base(job.inputs[0].array(i)));
}

#[unsafe(no_mangle)]
pub extern "C" fn x25519_exchange(job: &Job) {
    let [secret, peers, _] = &job.inputs;
    job.fill(|i| x25519(peers.array(i), secret.array(0)));
}
