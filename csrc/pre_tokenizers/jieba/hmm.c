#include "pre_tokenizers/jieba/hmm.h"

enum { B, M, E, S };

// The two tags that each may follow. The second is the later letter, which wins a tie.
static const uint8_t may_follow[TAGS][2] = {[B] = {E, S}, [M] = {B, M}, [E] = {B, M}, [S] = {E, S}};

void guess_words(const hmm *hmm, const uint16_t *codes, size_t count, uint8_t *ends_word) {
    // On the way forward, each character's byte holds one bit for each tag: which of its two
    // forerunners that tag chose. The way back reads the byte, and then overwrites it.
    uint8_t *choices = ends_word;
    double scores[TAGS];
    for (int tag = 0; tag < TAGS; tag++)
        scores[tag] = hmm->start[tag] + hmm->emissions[(codes[0] - FIRST_HAN) * TAGS + tag];
    choices[0] = 0;

    for (size_t i = 1; i < count; i++) {
        const double *emission = hmm->emissions + (codes[i] - FIRST_HAN) * TAGS;
        double next[TAGS];
        uint8_t chosen = 0;
        for (int tag = 0; tag < TAGS; tag++) {
            int first = may_follow[tag][0], second = may_follow[tag][1];
            // In jieba's order, since another would round differently.
            double by_first = scores[first] + hmm->transitions[first * TAGS + tag] + emission[tag];
            double by_second =
                scores[second] + hmm->transitions[second * TAGS + tag] + emission[tag];
            chosen |= (by_second >= by_first) << tag;
            next[tag] = by_first > by_second ? by_first : by_second;
        }
        choices[i] = chosen;
        memcpy(scores, next, sizeof scores);
    }

    int tag = scores[S] >= scores[E] ? S : E;
    for (size_t i = count; i--;) {
        int before = may_follow[tag][choices[i] >> tag & 1];
        ends_word[i] = tag >= E;
        tag = before;
    }
}
