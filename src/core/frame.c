#include "core/frame.h"

#include "base/text.h"

/* Damaged input must not overflow a time axis; this is about 70 years. */
#define AXIS_MAX_NS (INT64_MAX / 4)

const char *const series_names[SERIES_COUNT] = {"rendered", "presented", "displayed"};

const char *const present_mode_names[MODE_COUNT] = {
    [MODE_UNKNOWN] = "",
    [MODE_LEGACY_FLIP] = "Hardware: Legacy Flip",
    [MODE_LEGACY_COPY] = "Hardware: Legacy Copy to front buffer",
    [MODE_INDEPENDENT_FLIP] = "Hardware: Independent Flip",
    [MODE_COMPOSED_FLIP] = "Composed: Flip",
    [MODE_COMPOSED_GPU_GDI] = "Composed: Copy with GPU GDI",
    [MODE_COMPOSED_CPU_GDI] = "Composed: Copy with CPU GDI",
    [MODE_COMPOSITION_ATLAS] = "Composed: Composition Atlas",
    [MODE_HARDWARE_COMPOSED] = "Hardware Composed: Independent Flip",
    [MODE_OTHER] = "Other",
    [MODE_DIRECT_FLIP] = "Hardware: Direct Flip",
};

void stream_id_seal(struct stream_id *id)
{
    const uint64_t numbers[] = {(uint64_t)id->pid, id->swap_chain, id->has_swap_chain};
    uint64_t key = span_hash((struct span){(const char *)numbers, sizeof numbers}, 0);

    key = span_hash(span_of(id->process), key);
    id->key = span_hash(span_of(id->origin), span_hash(span_of(id->format), key));
}

const char *stream_id_name(const struct stream_id *id)
{
    if (id->process[0] != '\0')
        return id->process;
    return id->origin[0] != '\0' ? id->origin : "unnamed";
}

void frame_shorten(struct frame *frame, int64_t by_ns)
{
    if (by_ns == 0)
        return;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (frame->interval_ns[kind] > by_ns)
            frame->interval_ns[kind] = MAX(frame->interval_ns[kind] - by_ns, INTERVAL_MIN_NS);
    frame->known &= ~(1U << VALUE_CPU_BUSY_MS | 1U << VALUE_GPU_BUSY_MS);
}

int64_t axis_advance(struct axis *axis, const struct frame *frame)
{
    axis->has_presented |= frame->interval_ns[SERIES_PRESENTED] > 0;
    int64_t step_ns = frame->interval_ns[axis->has_presented ? SERIES_PRESENTED : SERIES_RENDERED];

    if (frame->flags & FRAME_HAS_ELAPSED) {
        /* A clock that steps back belongs to a new recording, or to a row that was cut short. */
        if (axis->has_elapsed && frame->elapsed_ns >= axis->elapsed_ns)
            step_ns = MIN(frame->elapsed_ns - axis->elapsed_ns, INTERVAL_MAX_NS);
        axis->elapsed_ns = frame->elapsed_ns;
    }
    axis->has_elapsed = (frame->flags & FRAME_HAS_ELAPSED) != 0;
    step_ns = MIN(step_ns, AXIS_MAX_NS - axis->now_ns);
    axis->now_ns += step_ns;
    return step_ns;
}
