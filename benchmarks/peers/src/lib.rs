//! Loops over native libraries, from bytes to result, for `benchmarks/native_peers.py` to call and time.
//!
//! Every function takes the inputs of one `lanecurve.bench` workload, in order, and fills `out`.

use aws_lc_rs::agreement::{self, PrivateKey, UnparsedPublicKey, X25519};
use aws_lc_rs::signature::{self, ED25519, Ed25519KeyPair, KeyPair};
use ed25519_zebra::{Signature, VerificationKey, VerificationKeyBytes, batch};

/// Contiguous rows. The caller keeps `count * width` bytes alive, and `width` is never 0.
#[repr(C)]
pub struct Column {
    data: *mut u8,
    count: usize,
    width: usize,
}

impl Column {
    fn row(&self, i: usize) -> &[u8] {
        assert!(i < self.count);
        unsafe { std::slice::from_raw_parts(self.data.add(i * self.width), self.width) }
    }

    fn array<const N: usize>(&self, i: usize) -> [u8; N] {
        self.row(i).try_into().unwrap()
    }

    fn fill(&mut self, mut compute: impl FnMut(usize, &mut [u8])) {
        let bytes = unsafe { std::slice::from_raw_parts_mut(self.data, self.count * self.width) };
        for (i, row) in bytes.chunks_exact_mut(self.width).enumerate() {
            compute(i, row);
        }
    }

    fn fill_verdicts(&mut self, valid: impl Fn(usize) -> bool) {
        self.fill(|i, row| row[0] = valid(i).into());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn crrl_verify(out: &mut Column, keys: &Column, messages: &Column, signatures: &Column) {
    out.fill_verdicts(|i| {
        crrl::ed25519::PublicKey::decode(keys.row(i))
            .is_some_and(|key| key.verify_raw(signatures.row(i), messages.row(i)))
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn crrl_sign(out: &mut Column, secret: &Column, messages: &Column) {
    let key = crrl::ed25519::PrivateKey::decode(secret.row(0)).unwrap();
    out.fill(|i, row| row.copy_from_slice(&key.sign_raw(messages.row(i))));
}

#[unsafe(no_mangle)]
pub extern "C" fn crrl_keygen(out: &mut Column, secrets: &Column) {
    out.fill(|i, row| {
        row.copy_from_slice(&crrl::ed25519::PrivateKey::decode(secrets.row(i)).unwrap().public_key.encoded)
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn crrl_x25519_exchange(out: &mut Column, secret: &Column, peers: &Column) {
    out.fill(|i, row| row.copy_from_slice(&crrl::x25519::x25519(&peers.array(i), &secret.array(0))));
}

#[unsafe(no_mangle)]
pub extern "C" fn crrl_x25519_keygen(out: &mut Column, secrets: &Column) {
    out.fill(|i, row| row.copy_from_slice(&crrl::x25519::x25519_base(&secrets.array(i))));
}

#[unsafe(no_mangle)]
pub extern "C" fn zebra_verify(out: &mut Column, keys: &Column, messages: &Column, signatures: &Column) {
    out.fill_verdicts(|i| {
        VerificationKey::try_from(keys.row(i))
            .and_then(|key| key.verify(&Signature::from_bytes(&signatures.array(i)), messages.row(i)))
            .is_ok()
    });
}

/// One equation gives one verdict, which every row gets.
#[unsafe(no_mangle)]
pub extern "C" fn zebra_batch_verify(
    out: &mut Column,
    keys: &Column,
    messages: &Column,
    signatures: &Column,
) {
    let mut verifier = batch::Verifier::new();
    for i in 0..out.count {
        let key = VerificationKeyBytes::from(keys.array::<32>(i));
        verifier.queue((key, Signature::from_bytes(&signatures.array(i)), messages.row(i)));
    }
    let valid = verifier.verify(rand::rng()).is_ok();
    out.fill_verdicts(|_| valid);
}

#[unsafe(no_mangle)]
pub extern "C" fn aws_verify(out: &mut Column, keys: &Column, messages: &Column, signatures: &Column) {
    out.fill_verdicts(|i| {
        let key = signature::UnparsedPublicKey::new(&ED25519, keys.row(i));
        key.verify(messages.row(i), signatures.row(i)).is_ok()
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn aws_sign(out: &mut Column, secret: &Column, messages: &Column) {
    let key = Ed25519KeyPair::from_seed_unchecked(secret.row(0)).unwrap();
    out.fill(|i, row| row.copy_from_slice(key.sign(messages.row(i)).as_ref()));
}

#[unsafe(no_mangle)]
pub extern "C" fn aws_keygen(out: &mut Column, secrets: &Column) {
    out.fill(|i, row| {
        row.copy_from_slice(
            Ed25519KeyPair::from_seed_unchecked(secrets.row(i)).unwrap().public_key().as_ref(),
        )
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn aws_x25519_exchange(out: &mut Column, secret: &Column, peers: &Column) {
    let key = PrivateKey::from_private_key(&X25519, secret.row(0)).unwrap();
    out.fill(|i, row| {
        let peer = UnparsedPublicKey::new(&X25519, peers.row(i));
        agreement::agree(&key, peer, (), |shared| Ok(row.copy_from_slice(shared))).unwrap()
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn aws_x25519_keygen(out: &mut Column, secrets: &Column) {
    out.fill(|i, row| {
        let key = PrivateKey::from_private_key(&X25519, secrets.row(i)).unwrap();
        row.copy_from_slice(key.compute_public_key().unwrap().as_ref())
    });
}
