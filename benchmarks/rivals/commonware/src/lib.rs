//! Commonware: lanes and a batch equation, which gives one verdict for all its rows.
//!
//! It puts the length of a namespace before each message. So each of ours starts with a zero byte, which this
//! harness takes off and the library puts back.

#[path = "../../job.rs"]
mod job;

use commonware_codec::{Copying, DecodeExt};
use commonware_cryptography::{BatchEntry, BatchVerifier};
use commonware_cryptography_curve25519::key_exchange::SecretKey;
use commonware_cryptography_curve25519::signing::{Signature, SigningKey, VerifyingKey};
use commonware_math::algebra::Random;
use commonware_parallel::Sequential;
use job::{Job, Signed};
use std::convert::Infallible;

type Item<'a> = (VerifyingKey, &'a [u8], Signature);

fn decoded<T: DecodeExt<()>>(bytes: &[u8]) -> T {
    T::decode(Copying(bytes)).unwrap()
}

fn encoded<const N: usize>(value: impl AsRef<[u8]>) -> [u8; N] {
    value.as_ref().try_into().unwrap()
}

fn item((key, message, signature): Signed) -> Item {
    (decoded(key), &message[1..], decoded(signature))
}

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

#[unsafe(no_mangle)]
pub extern "C" fn verify(job: &Job) {
    job.verify_each_call(item, |items, verdicts| job::search(items, verdicts, all_valid));
}

#[unsafe(no_mangle)]
pub extern "C" fn sign(job: &Job) {
    let [seed, messages, _] = &job.inputs;
    let key: SigningKey = decoded(seed.row(0));
    job.fill::<64>(|i| encoded(key.sign(b"", &messages.row(i)[1..])));
}

#[unsafe(no_mangle)]
pub extern "C" fn keygen(job: &Job) {
    job.fill::<32>(|i| encoded(decoded::<SigningKey>(job.inputs[0].row(i)).verifying_key()));
}

/// An X25519 secret key can only be drawn at random. This generator gives the one whose results are known.
struct Chosen<'a>(&'a [u8]);

impl rand::TryCryptoRng for Chosen<'_> {}

impl rand::TryRng for Chosen<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("a key is drawn as bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("a key is drawn as bytes")
    }

    fn try_fill_bytes(&mut self, key: &mut [u8]) -> Result<(), Infallible> {
        key.copy_from_slice(self.0);
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn x25519_keygen(job: &Job) {
    job.fill::<32>(|i| encoded(SecretKey::random(Chosen(job.inputs[0].row(i))).public_key()));
}

#[unsafe(no_mangle)]
pub extern "C" fn x25519_exchange(job: &Job) {
    let [secret, peers, _] = &job.inputs;
    job.fill(|i| {
        *SecretKey::random(Chosen(secret.row(0))).exchange(&decoded(peers.row(i))).unwrap().as_bytes()
    });
}
