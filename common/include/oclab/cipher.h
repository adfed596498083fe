// All of a file cipher except the cipher: options, streaming, the round-trip check, the report.
#ifndef OCLAB_CIPHER_H
#define OCLAB_CIPHER_H

#include <oclab/cli.h>
#include <stddef.h>

// --input, --ciphertext, --decrypted, --encrypt, --decrypt and --raw.
extern const oclab_option oclab_cipher_options[];

// Writes `size` bytes of output. Several threads call it at once, each with its own chunk.
typedef void oclab_transform(const unsigned char *input, unsigned char *output, size_t size,
                             const void *key);

// Like oclab_ask_integer() for any 64-bit number, but a filter can't ask: its stdin is the text.
long long oclab_cipher_ask(const char *argument, const char *prompt);

// Encrypts the input with `key`, decrypts the result with `inverse_key`, checks that against the
// input in upper case, and writes both files. As a filter it does only the one step.
void oclab_cipher_run(oclab_transform *transform, const void *key, const void *inverse_key);

#endif
