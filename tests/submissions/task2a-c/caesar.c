#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static void convert(const char *from, const char *to, long n)
{
    FILE *in = fopen(from, "rb"), *out = fopen(to, "wb");
    if (!in || !out)
        exit(1);
    for (int c; (c = getc(in)) != EOF;)
        putc(isalpha(c) ? (int)('A' + ((toupper(c) - 'A' + n) % 26 + 26) % 26) : c, out);
    fclose(in);
    fclose(out);
}

int main(void)
{
    char line[99];
    printf("Shift: ");
    if (!fgets(line, sizeof line, stdin))
        return 1;
    long n = strtol(line, NULL, 10);
    convert("plaintext.txt", "ciphertext.txt", n);
    convert("ciphertext.txt", "decrypted.txt", -n);
    puts("Done.");
    return 0;
}
