// Running a table of states over a row of inputs, faster than one look-up after another.
//
// Each look-up has to wait for the one before. So the row is cut into lanes that run side by side,
// each from a guessed state. Then the start of each lane is run again from the true state, until
// the two runs agree. In real text that takes a word or so.
#ifndef TM_PATTERN_LANES_H
#define TM_PATTERN_LANES_H

#include "runtime/bits.h"

// The next state is table[input][state]. The width is fixed so that no look-up has to multiply.
typedef uint8_t state_row[256];

enum { MOST_LANES = 8 };

// Runs as many blocks of `lanes` lanes of `size` inputs as fit, from `done`, and returns how far it
// got. Constant sizes let the compiler keep every lane in a register.
ALWAYS_INLINE ptrdiff_t run_lanes(const state_row *table, uint8_t *state, const uint8_t *inputs,
                                  uint8_t *restrict states, ptrdiff_t done, ptrdiff_t count,
                                  ptrdiff_t step, ptrdiff_t lanes, ptrdiff_t size) {
    for (; done + lanes * size <= count; done += lanes * size) {
        size_t guesses[MOST_LANES] = {*state};
        for (ptrdiff_t i = done; i < done + size; i++) {
            for (ptrdiff_t lane = 0; lane < lanes; lane++) {
                ptrdiff_t at = (lane * size + i) * step;
                states[at] = guesses[lane] = table[inputs[at]][guesses[lane]];
            }
        }
        for (ptrdiff_t first = done + size; first < done + lanes * size; first += size) {
            uint8_t truth = states[(first - 1) * step];
            for (ptrdiff_t i = first; i < first + size; i++) {
                truth = table[inputs[i * step]][truth];
                if (states[i * step] == truth)
                    break;
                states[i * step] = truth;
            }
        }
        *state = states[(done + lanes * size - 1) * step];
    }
    return done;
}

// Writes the state after each input, and returns the last. With a step of -1 the two pointers are
// to the last items.
ALWAYS_INLINE uint8_t run_table(const state_row *table, uint8_t state, const uint8_t *inputs,
                                uint8_t *restrict states, ptrdiff_t count, ptrdiff_t step) {
    ptrdiff_t done = run_lanes(table, &state, inputs, states, 0, count, step, MOST_LANES, 128);
    done = run_lanes(table, &state, inputs, states, done, count, step, 4, 32);
    for (; done < count; done++)
        states[done * step] = state = table[inputs[done * step]][state];
    return state;
}

#endif
