/* For Valgrind: reads and writes digits whose values are marked as undefined, so that a branch or an address
 * which depends on one is an error. With an argument it also writes base58, which must be reported. */
#include <valgrind/memcheck.h>

#include "text/base58.h"
#include "text/base64.h"
#include "text/bech32.h"
#include "text/hex.h"
#include "text/strkey.h"

uint8_t secret[256], out[256], limbs[256]; /* not static, so that no store is dropped */
static volatile bool valid;

int main(int argc, char **argv) {
    (void)argv;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    for (size_t size = 0; size <= 100; size++) {
        valid = hex_read(out, secret, size);
        reload_operands();
        hex_write(out, secret, size);
        reload_operands();
        valid = base64_read(out, secret, size, size % 2 ? STANDARD_ALPHABET : URL_ALPHABET);
        reload_operands();
        base64_write(out, secret, size, size % 2 ? STANDARD_ALPHABET : URL_ALPHABET);
        reload_operands();
        valid = bech32_read(out, secret, 0, bech32_digit_count(size));
        reload_operands();
        bech32_write(out, secret, size, 1);
        reload_operands();
    }
    valid = strkey_read(out, secret);
    if (argc > 1) base58_write(out, secret, 32, limbs);
    return 0;
}
