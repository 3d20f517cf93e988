// The twin of Split, for any pattern. It may also stand for several splits in a row.
//
// Tables: those of patterns/pattern.h; drops, by whether a part is a match; and joins, by whether
// the part before is one and whether this one is. A behavior has one of the two at most.
#include "patterns/pattern.h"
#include "pre_tokenizers/splitter.h"
#include "tracing/trace.h"

typedef struct {
    stage base;
    pattern pattern;
    bool drops[2], joins[2][2], ever_drops, ever_joins;
} split;

static tm_status build(stage *base, tables *tables) {
    split *self = (split *)base;
    const uint8_t *drops = read_sized(tables, "drops", 1, 2);
    const uint8_t *joins = read_sized(tables, "joins", 1, 4);
    TRY(tables_checked(tables));
    for (int i = 0; i < 4; i++) {
        self->ever_drops |= self->drops[i % 2] = drops[i % 2];
        self->ever_joins |= self->joins[i / 2][i % 2] = joins[i];
    }
    require(tables, !(self->ever_drops && self->ever_joins));
    return read_pattern(&self->pattern, tables);
}

static void free_split(stage *base) {
    pattern_free(&((split *)base)->pattern);
}

// One text on its way through this stage.
typedef struct {
    const split *split;
    call *call;
    segment text;
    search search;
    uint32_t *bounds;
    uint8_t *marks;
} job;

static tm_status pass_window(const job *job, segment text, size_t count) {
    return count ? pass_words_on(&job->split->base, job->call, text, (window){job->bounds, count})
                 : TM_OK;
}

// The next stage takes words end to end, so those that are kept are copied together.
static tm_status pass_kept_parts(const job *job, size_t count) {
    enum { SHORT = 16 }; // to copy so many bytes takes no call
    const bool *drops = job->split->drops;
    uint32_t *bounds = job->bounds, start = bounds[0], size = 0;
    bool opens_text = job->text.opens_text && !start && !drops[(job->marks[0] & IN_MATCH) != 0];
    tm_bytes *copy = &scratch_of(&job->split->base, job->call)->texts[0];
    TRY(reserve_bytes(copy, (size_t)bounds[count] - start + SHORT));
    size_t kept = bounds[0] = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t end = bounds[i + 1], is_kept = !drops[(job->marks[i] & IN_MATCH) != 0];
        if (LIKELY(end - start <= SHORT && job->text.length - start >= SHORT))
            memcpy(copy->items + size, job->text.bytes + start, SHORT);
        else
            memcpy(copy->items + size, job->text.bytes + start, end - start);
        size += (end - start) & -is_kept;
        bounds[kept += is_kept] = size;
        start = end;
    }
    return pass_window(job, (segment){copy->items, size, opens_text}, kept);
}

// Words that are traced must stay where they are.
static tm_status pass_kept_extents(const job *job, size_t count) {
    extent words[MOST_EXTENTS];
    for (size_t i = 0, kept; i < count;) {
        for (kept = 0; i < count && kept < MOST_EXTENTS; i++) {
            words[kept] = (extent){job->bounds[i], job->bounds[i + 1]};
            kept += !job->split->drops[(job->marks[i] & IN_MATCH) != 0];
        }
        TRY(pass_extents_on(&job->split->base, job->call, job->text, words, kept));
    }
    return TM_OK;
}

static tm_status pass_parts(job *job) {
    uint8_t *marks = job->split->ever_drops ? job->marks : NULL;
    for (size_t count; !job->search.is_done;) {
        TRY(next_parts(&job->search, job->bounds, marks, &count));
        if (!marks)
            TRY(pass_window(job, job->text, count));
        else
            TRY(job->call->frame ? pass_kept_extents(job, count) : pass_kept_parts(job, count));
    }
    return TM_OK;
}

// Only a pattern that backtracks comes here. In an automaton the parts are joined already.
static tm_status pass_joined_parts(job *job) {
    const split *self = job->split;
    size_t start = 0;
    bool last_matched = false;
    for (size_t count; !job->search.is_done;) {
        TRY(next_parts(&job->search, job->bounds, job->marks, &count));
        for (size_t i = 0; i < count; i++) {
            bool matched = job->marks[i] & IN_MATCH;
            bool joins = job->marks[i] & EMPTY_MATCH
                             ? self->joins[last_matched][true] && self->joins[true][matched]
                             : self->joins[last_matched][matched];
            if (!joins) {
                TRY(pass_on(&self->base, job->call, slice(job->text, start, job->bounds[i])));
                start = job->bounds[i];
            }
            last_matched = matched;
        }
    }
    return pass_on(&self->base, job->call, slice(job->text, start, job->text.length));
}

static tm_status run(const stage *base, call *call, segment text) {
    const split *self = (const split *)base;
    scratch *scratch = scratch_of(base, call);
    TRY(reserve_ids(&scratch->ids, PART_BOUNDS));
    TRY(reserve_bytes(&scratch->texts[1], PART_BOUNDS));
    job job = {self, call, text, .bounds = scratch->ids.items, .marks = scratch->texts[1].items};
    tm_status status = search_start(&job.search, &self->pattern,
                                    (substring){text.bytes, text.length}, &scratch->work);
    if (status == TM_OK)
        status = self->ever_joins ? pass_joined_parts(&job) : pass_parts(&job);
    search_end(&job.search);
    return status;
}

STAGE(split, sizeof(split), build, free_split, .run = run);
