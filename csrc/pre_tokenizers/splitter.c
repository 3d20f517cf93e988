#include "pre_tokenizers/splitter.h"

tm_status run_splitter(const stage *splitter, call *call, segment text) {
    scratch *scratch = scratch_of(splitter, call);
    TRY(reserve_ids(&scratch->ids, MOST_BOUNDS));
    window words;
    for (uint32_t from = 0; from < text.length; from = words.bounds[words.count]) {
        TRY(splitter->type->find_words(splitter, scratch, text, from, &words));
        TRY(pass_words_on(splitter, call, text, words));
    }
    return TM_OK;
}
