// curve25519-voi: a batch equation, with AVX2 inside each point, and row by row once the equation has failed.
package main

// #include "../job.h"
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
	"github.com/oasisprotocol/curve25519-voi/primitives/x25519"
)

func init() { runtime.GOMAXPROCS(1) } // or the garbage collector would get a core of its own

func row(column C.column, i int) []byte {
	width := int(column.width)
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(column.data), i*width)), width)
}

func key(column C.column, i int) *[32]byte { return (*[32]byte)(row(column, i)) }

//export verify
func verify(work *C.job) {
	count, step := int(work.out.count), int(work.rows_per_call)
	keys, messages, signatures := work.inputs[0], work.inputs[1], work.inputs[2]
	verdicts := unsafe.Slice((*bool)(unsafe.Pointer(work.out.data)), count)
	if step == 1 {
		for i := range verdicts {
			verdicts[i] = ed25519.Verify(row(keys, i), row(messages, i), row(signatures, i))
		}
		return
	}
	batch := ed25519.NewBatchVerifierWithCapacity(step)
	for first := 0; first < count; first += step {
		batch.Reset()
		batch.ForceNoPublicKeyExpansion() // tables for a key pay only if it comes again
		for i := first; i < min(first+step, count); i++ {
			batch.Add(row(keys, i), row(messages, i), row(signatures, i))
		}
		_, valid := batch.Verify(nil)
		copy(verdicts[first:], valid)
	}
}

//export sign
func sign(work *C.job) {
	secret := ed25519.NewKeyFromSeed(row(work.inputs[0], 0))
	for i := 0; i < int(work.out.count); i++ {
		copy(row(work.out, i), ed25519.Sign(secret, row(work.inputs[1], i)))
	}
}

//export keygen
func keygen(work *C.job) {
	for i := 0; i < int(work.out.count); i++ {
		copy(row(work.out, i), ed25519.NewKeyFromSeed(row(work.inputs[0], i))[ed25519.SeedSize:])
	}
}

//export x25519_keygen
func x25519_keygen(work *C.job) {
	for i := 0; i < int(work.out.count); i++ {
		x25519.ScalarBaseMult(key(work.out, i), key(work.inputs[0], i))
	}
}

//export x25519_exchange
func x25519_exchange(work *C.job) {
	for i := 0; i < int(work.out.count); i++ {
		x25519.ScalarMult(key(work.out, i), key(work.inputs[0], 0), key(work.inputs[1], i))
	}
}

func main() {}
