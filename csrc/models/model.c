#include "models/model.h"

tm_status run_model(const stage *model, call *call, segment word) {
    tm_ids *out = call->out;
    TRY(reserve_ids(out, word.length));
    new_word only = {word.bytes, out->items + out->count, word.length, 0};
    TRY(model->type->tokenize(model, scratch_of(model, call), &only, 1));
    out->count += only.count;
    return TM_OK;
}

void add_pairs_within(byte_pairs *pairs, strings pieces) {
    for (uint32_t i = 0; i < pieces.count; i++) {
        substring piece = string_at(pieces, i);
        for (size_t at = 1; at < piece.length; at++)
            set_bit(pairs->bits, byte_pair(piece.bytes[at - 1], piece.bytes[at]));
    }
}
