#include "../host.h"
#include <fstream>
#include <iterator>
#include <string>

int main()
{
    std::ifstream in("plaintext.txt", std::ios::binary);
    std::string text(std::istreambuf_iterator<char>(in), {});
    std::string key = "GXSQFAROWBLMTHCVPNZUIEYDKJ", inverse = key;
    for (int i = 0; i < 26; i++)
        inverse[key[i] - 'A'] = static_cast<char>('A' + i);

    size_t length = text.size();
    text.resize(length + 3);
    cl_kernel kernel = load_kernel("lookup.cl", "look_up");
    for (const char *name : {"ciphertext.txt", "decrypted.txt"}) {
        buffer_argument(kernel, 1, &key[0], key.size());
        cl_mem buffer = buffer_argument(kernel, 0, &text[0], text.size());
        launch_and_read(kernel, text.size() / 4, buffer, &text[0], text.size());
        std::ofstream(name, std::ios::binary) << text.substr(0, length);
        key = inverse;
    }
}
