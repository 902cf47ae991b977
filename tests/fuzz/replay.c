/* Gives a fuzz target each file that is named. */
#include "fuzz.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        struct stat found;
        FILE *file = fopen(argv[i], "rb");
        require(file && fstat(fileno(file), &found) == 0);
        size_t size = (size_t)found.st_size;
        uint8_t *data = malloc(size + (size == 0));
        require(data && fread(data, 1, size, file) == size);
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    return 0;
}
