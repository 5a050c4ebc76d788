/* Telling commands apart without storing their arguments, which may be secret. */
#ifndef FRAMETAIL_LAUNCH_COMMAND_DIGEST_H
#define FRAMETAIL_LAUNCH_COMMAND_DIGEST_H

#include "base/text.h"

#define COMMAND_DIGEST_SIZE 17
#define DIGEST_KEY_BYTES 16

/*
 * A digest of words that end with NULL, in hexadecimal. Its key is a random secret in the state
 * folder, so nobody who lacks that file can test a guess. False, and empty, if the secret can be
 * neither read nor stored.
 */
bool command_digest(char *const *words, char digest[COMMAND_DIGEST_SIZE], struct error *error);

/* SipHash-2-4. */
uint64_t digest_of_bytes(const unsigned char key[DIGEST_KEY_BYTES], struct span bytes);

#endif
