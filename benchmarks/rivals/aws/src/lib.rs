//! AWS-LC, a row at a time, on s2n-bignum's assembly. These are the C functions under aws-lc-rs, called
//! directly, so that no key object is allocated for each row.

#[path = "../../job.rs"]
mod job;

use aws_lc_sys::{
    ED25519_keypair_from_seed, ED25519_sign, ED25519_verify, X25519, X25519_public_from_private,
};
use job::Job;

/// The public key, and the form of the secret key that signs.
fn key_pair(seed: &[u8; 32]) -> ([u8; 32], [u8; 64]) {
    let (mut public, mut secret) = ([0; 32], [0; 64]);
    unsafe { ED25519_keypair_from_seed(public.as_mut_ptr(), secret.as_mut_ptr(), seed.as_ptr()) };
    (public, secret)
}

#[unsafe(no_mangle)]
pub extern "C" fn verify(job: &Job) {
    job.verify_each_row(|(key, message, signature)| unsafe {
        ED25519_verify(message.as_ptr(), message.len(), signature.as_ptr(), key.as_ptr()) == 1
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn sign(job: &Job) {
    let [seed, messages, _] = &job.inputs;
    let (_, secret) = key_pair(seed.array(0));
    job.fill(|i| {
        let (message, mut signature) = (messages.row(i), [0; 64]);
        unsafe { ED25519_sign(signature.as_mut_ptr(), message.as_ptr(), message.len(), secret.as_ptr()) };
        signature
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn keygen(job: &Job) {
    job.fill(|i| key_pair(job.inputs[0].array(i)).0);
}

#[unsafe(no_mangle)]
pub extern "C" fn x25519_keygen(job: &Job) {
    job.fill(|i| {
        let mut public = [0; 32];
        unsafe { X25519_public_from_private(public.as_mut_ptr(), job.inputs[0].row(i).as_ptr()) };
        public
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn x25519_exchange(job: &Job) {
    let [secret, peers, _] = &job.inputs;
    job.fill(|i| {
        let mut shared = [0; 32];
        unsafe { X25519(shared.as_mut_ptr(), secret.row(0).as_ptr(), peers.row(i).as_ptr()) };
        shared
    });
}
