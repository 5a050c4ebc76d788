#include "output/export/mangohud.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"

#define READINGS_HOLD_NS (3 * NS_PER_S)

/* In MangoHud's order. Its units are frametail's. */
static const struct {
    const char *name;
    enum value_kind kind;
} sensors[] = {
    {"cpu_load", VALUE_CPU_LOAD_PCT},        {"cpu_power", VALUE_CPU_POWER_W},
    {"gpu_load", VALUE_GPU_LOAD_PCT},        {"cpu_temp", VALUE_CPU_TEMP_C},
    {"gpu_temp", VALUE_GPU_TEMP_C},          {"gpu_core_clock", VALUE_GPU_CLOCK_MHZ},
    {"gpu_mem_clock", VALUE_VRAM_CLOCK_MHZ}, {"gpu_vram_used", VALUE_VRAM_USED_GIB},
    {"gpu_power", VALUE_GPU_POWER_W},        {"ram_used", VALUE_RAM_USED_GIB},
    {"process_rss", VALUE_GAME_RAM_GIB},     {"cpu_mhz", VALUE_CPU_CLOCK_MHZ},
};

/* The readers split at every comma, and know no quotes. No spreadsheet may see a formula. */
static void put_note(const struct mangohud_writer *writer, const char *key, char after)
{
    const char *text = snapshot_note(writer->snapshot, key);

    for (const char *at = text != NULL ? text + strspn(text, "=+-@ ") : ""; *at != '\0'; at++)
        if (*at != ',')
            fputc(*at, writer->out);
        else if (at[1] != ' ')
            fputc(' ', writer->out);
    fputc(after, writer->out);
}

/* In KiB, from "15.6 GiB" or "32 GB (2x16GB)". */
static void put_memory(const struct mangohud_writer *writer)
{
    const char *text = snapshot_note(writer->snapshot, "RAM");
    char *unit = NULL;
    const double size_gib = text != NULL ? strtod(text, &unit) : 0;

    if (size_gib > 0 && size_gib < value_info[VALUE_RAM_USED_GIB].most &&
        span_starts_with(span_trim(span_of(unit)), "G"))
        fprintf(writer->out, "%.0f", size_gib * (1 << 20));
    fputc(',', writer->out);
}

/* A reading that is not known leaves its cell empty. */
static void put_sensor(struct mangohud_writer *writer, const struct frame *frame,
                       enum value_kind kind)
{
    const bool is_held = writer->now_ns - writer->readings_ns <= READINGS_HOLD_NS;

    if (frame_has(frame, kind) &&
        (frame->thousandths[kind] != 0 || !value_info[kind].is_zero_until_readable))
        writer->readable |= 1U << kind;
    if (frame_has(frame, kind) && (writer->readable >> kind & 1))
        fprintf(writer->out, "%.9g", frame_value(frame, kind));
    else if (is_held && frame_has(&writer->readings, kind))
        fprintf(writer->out, "%.9g", frame_value(&writer->readings, kind));
    fputc(',', writer->out);
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct mangohud_writer *writer = context;
    const enum series_kind basis = writer->snapshot->basis;
    const int64_t interval_ns = frame->interval_ns[basis];
    const int64_t step_ns = frame->elapsed_ns - writer->now_ns;

    (void)id;
    if (interval_ns == 0 || (basis == SERIES_DISPLAYED && (frame->flags & FRAME_DROPPED)))
        return;
    /* Only by its clock can a reader tell that a log holds samples. */
    writer->elapsed_ns += writer->snapshot->sampled && writer->rows > 0 ? step_ns : interval_ns;
    writer->now_ns = frame->elapsed_ns;
    writer->rows++;
    fprintf(writer->out, "%.6g,%.13g,", (double)NS_PER_S / (double)interval_ns,
            ns_to_ms(interval_ns));
    for (size_t i = 0; i < COUNT_OF(sensors); i++)
        if (writer->columns >> sensors[i].kind & 1)
            put_sensor(writer, frame, sensors[i].kind);
    fprintf(writer->out, "%" PRId64 "\n", writer->elapsed_ns);
}

static void on_event(void *context, const struct log_event *event)
{
    struct mangohud_writer *writer = context;

    if (event->kind == EVENT_LOAD) {
        writer->readings = event->load->readings;
        writer->readings_ns = writer->now_ns;
    } else if (event->kind == EVENT_LIMITS) {
        writer->now_ns = event->limits.skip_ns;
    }
}

struct sink mangohud_begin(struct mangohud_writer *writer)
{
    fputs("os,cpu,gpu,ram,kernel,driver,cpuscheduler\n", writer->out);
    put_note(writer, "OS", ',');
    put_note(writer, "CPU", ',');
    put_note(writer, "GPU", ',');
    put_memory(writer);
    put_note(writer, "Kernel", ',');
    put_note(writer, "Driver", ',');
    put_note(writer, "CPU governor", '\n');
    fputs("fps,frametime,", writer->out);
    for (size_t i = 0; i < COUNT_OF(sensors); i++) {
        if (isnan(writer->snapshot->means[sensors[i].kind]))
            continue;
        writer->columns |= 1U << sensors[i].kind;
        fprintf(writer->out, "%s,", sensors[i].name);
    }
    fputs("elapsed\n", writer->out);
    return (struct sink){writer, on_frame, on_event};
}
