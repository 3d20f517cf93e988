#include "formats/scores.h"

enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };

static uint64_t power_of_ten(unsigned exponent) {
    uint64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

static double rounded_twice(uint64_t digits, unsigned decimals) {
    return (double)digits / (double)power_of_ten(decimals);
}

// Writes a size from 1 to 100 with the fewest digits that tell it from its neighbours, as `repr`
// does, and reads those. Any 15 digits are read exactly, so fewer need not be tried.
static bool read_again(double *size) {
    if (!(*size >= 1 && *size < 100))
        return false;
    uint64_t bits = load64(size), one = (uint64_t)1 << MANTISSA_BITS;
    unsigned shift = MANTISSA_BITS + EXPONENT_BIAS - (bits >> MANTISSA_BITS);
    uint64_t mantissa = one | (bits & (one - 1)), unit = (uint64_t)1 << shift;
    for (unsigned decimals = *size < 10 ? 14 : 13;; decimals++) {
        // The size times ten to that power is `scaled` / `unit`.
        wide_product scaled = multiply_wide(mantissa, power_of_ten(decimals));
        uint64_t below = scaled.low & (unit - 1), error = smaller(below, unit - below);
        if (2 * error < power_of_ten(decimals)) {
            if (2 * below == unit) // two spellings are equally near
                return false;
            uint64_t whole = scaled.high << (64 - shift) | scaled.low >> shift;
            *size = rounded_twice(whole + (2 * below > unit), decimals);
            return true;
        }
    }
}

bool read_score(decimal number, double *score) {
    double size = rounded_twice(number.digits, number.decimals);
    // If the digits are a double exactly, the quotient is right, and a second reading agrees.
    bool is_final = !(number.digits >> (MANTISSA_BITS + 1)) || read_again(&size);
    *score = number.is_negative && number.digits ? -size : size;
    return is_final;
}
