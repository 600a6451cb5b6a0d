"""Proves the limb arithmetic of the C core right for every input. Run it with .ci/proofs.

For each back end that ships:

1. `backend.py` has clang translate the back end's own source into LLVM's intermediate form, unoptimised.
2. `claims/` says what each function must compute.
3. `contracts.py` asks the checked build which magnitudes the function accepts, and which it promises.
4. `proving.py` runs the function on unknown words, and has `prover/` prove the claim for all their values.
5. `coverage.py` fails if any arithmetic is left without a claim.
6. `portability.py` fails if another compiler or system could read the source differently.

`faults.py` then plants faults in a copy of the source, and each must fail its proof.
"""
