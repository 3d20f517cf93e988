// Prints words that all fall on one line of the word cache, found with the core's own hash.
// Arguments: a tm_cpu, how many words, and what the engine keeps before each word's letters.
#include <stdio.h>
#include <stdlib.h>

#include "runtime/word_lookup.h"

int main(int count, char **arguments) {
    enum { LETTERS = 12, LINE_BITS = (1 << 24) - sizeof(cache_line) }; // of a table of 16 MB
    if (count != 4)
        return 2;
    const kernels *kernels = kernels_for(atoi(arguments[1]));
    uint8_t word[32] = {0};
    size_t start = strlen(arguments[3]);
    memcpy(word, arguments[3], start);
    for (uint64_t wanted = atoi(arguments[2]), state = 1; wanted;) {
        state = state * 6364136223846793005 + 1;
        for (int i = 0; i < LETTERS; i++)
            word[start + i] = "etaoinshrdlucmfw"[state >> (60 - 4 * i) & 15];
        if (!(kernels->hash(short_key(word, start + LETTERS)) & LINE_BITS))
            wanted--, puts((char *)word + start);
    }
}
