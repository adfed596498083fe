#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

int main()
{
    long long n = 0;
    std::cin >> n;
    std::ifstream in("plaintext.txt", std::ios::binary);
    std::string text(std::istreambuf_iterator<char>(in), {});

    for (const char *name : {"ciphertext.txt", "decrypted.txt"}) {
        for (char &c : text)
            if ((c | 32) >= 'a' && (c | 32) <= 'z')
                c = static_cast<char>('A' + ((c | 32) - 'a' + 26 + n % 26) % 26);
        std::ofstream(name, std::ios::binary) << text;
        n = -n;
    }
}
