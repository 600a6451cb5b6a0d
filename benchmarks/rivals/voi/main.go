// curve25519-voi: a batch equation, with AVX2 inside each point, and row by row once the equation has failed.
package main

/*
#include <stdbool.h>
#include <stddef.h>

// As in ../rows.rs.
typedef struct {
	bool *verdicts;
	unsigned char *keys, *messages, *signatures;
	size_t count, length, rows_per_call;
} call_rows;
*/
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
)

func init() { runtime.GOMAXPROCS(1) } // or the garbage collector would get a core of its own

func row(column *C.uchar, width, index int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(column), index*width)), width)
}

//export verify
func verify(rows *C.call_rows) {
	count, length, step := int(rows.count), int(rows.length), int(rows.rows_per_call)
	verdicts := unsafe.Slice((*bool)(unsafe.Pointer(rows.verdicts)), count)
	if step == 1 {
		for i := range verdicts {
			verdicts[i] = ed25519.Verify(row(rows.keys, 32, i), row(rows.messages, length, i), row(rows.signatures, 64, i))
		}
		return
	}
	batch := ed25519.NewBatchVerifierWithCapacity(step)
	for first := 0; first < count; first += step {
		batch.Reset()
		batch.ForceNoPublicKeyExpansion() // tables for a key pay only if it comes again
		for i := first; i < min(first+step, count); i++ {
			batch.Add(row(rows.keys, 32, i), row(rows.messages, length, i), row(rows.signatures, 64, i))
		}
		_, valid := batch.Verify(nil)
		copy(verdicts[first:], valid)
	}
}

func main() {}
