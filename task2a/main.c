// The shift cipher in plain C: the reference for task2b's kernel.
#include <oclab/base.h>

enum { LETTERS = 26, LOWER_CASE_BIT = 0x20 };

typedef unsigned char byte;

static const oclab_program program = {
    .name = "task2a",
    .operands = "[N]",
    .max_operands = 1,
    .summary = "encrypt and decrypt a file with a shift cipher, in plain C",
    .description = "Shifts each ASCII letter of plaintext.txt N places to the right, in upper "
                   "case, into ciphertext.txt; shifts that back into decrypted.txt; and checks "
                   "the result. N is any 64-bit integer, and is asked for if it is not given.",
    .example = "task2a -3\n"
               "echo 'Hello, world' | task2a --encrypt 13",
    .options = {oclab_cipher_options},
};

// Every value is a byte and no step depends on the one before, so the compiler does 32 at once.
OCLAB_VECTORISED static void shift_letters(const byte *input, byte *output, size_t size, byte shift)
{
    for (size_t i = 0; i < size; i++) {
        // 0..25 for a letter of either case. Any other byte wraps around to something larger.
        byte letter = (byte)((input[i] | LOWER_CASE_BIT) - 'a');
        byte moved = (byte)(letter + shift);
        byte wrapped = moved < LETTERS ? moved : (byte)(moved - LETTERS);
        output[i] = letter < LETTERS ? (byte)('A' + wrapped) : input[i];
    }
}

static void shift_chunk(const byte *input, byte *output, size_t size, const void *shift)
{
    shift_letters(input, output, size, *(const byte *)shift);
}

int main(int argc, char **argv)
{
    char **operands = oclab_parse(&program, argc, argv);
    long long n = oclab_cipher_ask(operands[0], "Enter a shift value n: ");

    byte shift = (byte)((n % LETTERS + LETTERS) % LETTERS); // in C, -3 % 26 is -3
    byte inverse = (byte)((LETTERS - shift) % LETTERS);
    oclab_cipher_run(shift_chunk, &shift, &inverse);
    return 0;
}
