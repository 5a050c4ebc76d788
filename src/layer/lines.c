#include "layer/lines.h"

#include <string.h>
#include <unistd.h>

#include "layer/log_file.h"
#include "layer/log_format.h"
#include "layer/process_name.h"
#include "layer/settings.h"

#define BATCH_BYTES (32 << 10)
/* More than the lines of one record, with the log's head and every name quoted. */
#define RECORD_BYTES (4 << 10)
/* Kept free on the disk: for the first #dropped, and for the last three lines. */
#define SPARE_FOR_NOTICE_BYTES 64
#define SPARE_FOR_END_BYTES 192
/* A name that is pushed out of these is written again. */
#define KNOWN_THREADS 1024
#define KNOWN_SWAP_CHAINS 64

static struct {
    char text[BATCH_BYTES];
    size_t length;
    struct losses if_lost;
} batch;

static struct {
    bool has_head, is_failing;
    struct losses lost; /* and not yet in a batch */
    bool has_unwritten_end;
    int64_t ended_ns;
} progress;

static struct {
    struct thread_label threads[KNOWN_THREADS];
    struct swap_chain_label swap_chains[KNOWN_SWAP_CHAINS];
} known;

static void put_character(char character)
{
    if (batch.length < sizeof batch.text)
        batch.text[batch.length++] = character;
}

static void put_text(const char *text)
{
    while (*text != '\0')
        put_character(*text++);
}

static void put_number(uint64_t number)
{
    char digits[20];
    size_t count = 0;

    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    while (count > 0)
        put_character(digits[--count]);
}

/* A negative number is unknown, and its cell is empty. */
static void put_number_cell(int64_t number)
{
    put_character(',');
    if (number >= 0)
        put_number((uint64_t)number);
}

static void put_name_cell(const char *name)
{
    const bool is_quoted = strpbrk(name, ",\"") != NULL;

    put_text(is_quoted ? ",\"" : ",");
    for (; *name != '\0'; name++) {
        if (*name == '"')
            put_text("\"\"");
        else if ((unsigned char)*name < ' ' || *name == '\x7F')
            put_character('?');
        else
            put_character(*name);
    }
    if (is_quoted)
        put_character('"');
}

static void put_head(void)
{
    char name[NAME_MAX + 1];

    process_name(name);
    put_text(LAYER_SIGNATURE);
    put_number_cell(LAYER_VERSION);
    put_text("\n" LAYER_HEADER "\n" LAYER_PROCESS);
    put_number_cell(getpid());
    put_name_cell(name);
    put_text("\n" LAYER_CLOCK);
    put_number_cell(settings_get()->origin_ns);
    put_character('\n');
}

static void add_losses(struct losses *sum, struct losses added)
{
    sum->presents += added.presents;
    sum->other_lines += added.other_lines;
}

static void put_dropped(struct losses losses)
{
    if (losses.presents == 0 && losses.other_lines == 0)
        return;
    put_text(LAYER_DROPPED);
    put_number_cell((int64_t)losses.presents);
    put_number_cell((int64_t)losses.other_lines);
    put_character('\n');
    add_losses(&batch.if_lost, losses);
}

static void put_moment(const char *word, int64_t at_ns)
{
    put_text(word);
    put_number_cell(at_ns);
    put_character('\n');
}

static void introduce_thread(const struct thread_label *thread)
{
    struct thread_label *before = &known.threads[(uint32_t)thread->id % KNOWN_THREADS];

    if (before->id == thread->id && strcmp(before->name, thread->name) == 0)
        return;
    *before = *thread;
    put_text(LAYER_THREAD);
    put_number_cell(thread->id);
    put_name_cell(thread->name);
    put_character('\n');
}

static void introduce_swap_chain(const struct swap_chain_label *swap_chain)
{
    struct swap_chain_label *before = &known.swap_chains[swap_chain->number % KNOWN_SWAP_CHAINS];

    if (before->creation == swap_chain->creation &&
        before->present_mode == swap_chain->present_mode)
        return;
    *before = *swap_chain;
    put_text(LAYER_SWAP_CHAIN);
    put_number_cell(swap_chain->number);
    put_number_cell(swap_chain->width);
    put_number_cell(swap_chain->height);
    put_name_cell(swap_chain->present_mode);
    put_name_cell(swap_chain->gpu != NULL ? swap_chain->gpu->device : "");
    put_name_cell(swap_chain->gpu != NULL ? swap_chain->gpu->driver : "");
    put_character('\n');
}

static void put_present(const struct thread_label *thread, const struct present_record *present)
{
    introduce_swap_chain(&present->swap_chain);
    introduce_thread(thread);
    put_number((uint64_t)present->at_ns);
    put_number_cell(present->swap_chain.number);
    put_number_cell(thread->id);
    put_number_cell(present->gpu_ns);
    put_character('\n');
    batch.if_lost.presents++;
    progress.has_unwritten_end = false;
}

static void put_work(const struct thread_label *thread, const struct work_record *work)
{
    introduce_thread(thread);
    put_text(LAYER_WORK);
    put_number_cell(thread->id);
    put_number_cell(work->pipelines);
    put_number_cell(work->shaders);
    put_number_cell(work->creating_ns);
    put_number_cell(work->allocating_ns);
    put_number_cell(work->submits);
    put_number_cell(work->quiet_ns);
    put_character('\n');
    batch.if_lost.other_lines++;
}

/* A batch starts with what the log still lacks. */
static void begin_batch(void)
{
    if (batch.length > 0)
        return;
    if (!progress.has_head)
        put_head();
    put_dropped(progress.lost);
    progress.lost = (struct losses){0};
    if (progress.has_unwritten_end)
        put_moment(LAYER_ENDED, progress.ended_ns);
}

static bool write_batch(size_t spare_bytes)
{
    const bool is_written = log_file_append(batch.text, batch.length, spare_bytes);

    if (is_written) {
        progress.has_head = true;
        progress.has_unwritten_end = false;
    } else {
        add_losses(&progress.lost, batch.if_lost);
        memset(&known, 0, sizeof known);
    }
    batch.length = 0;
    batch.if_lost = (struct losses){0};
    return is_written;
}

void lines_write(void)
{
    const bool was_failing = progress.is_failing;

    begin_batch();
    if (batch.length == 0)
        return;
    progress.is_failing = !write_batch(SPARE_FOR_NOTICE_BYTES + SPARE_FOR_END_BYTES);
    /* Say at once that the log is not whole, since the game may never exit normally. */
    if (progress.is_failing && !was_failing) {
        begin_batch();
        write_batch(SPARE_FOR_END_BYTES);
    }
}

void lines_add(const struct record *record)
{
    if (batch.length > BATCH_BYTES - RECORD_BYTES)
        lines_write();
    begin_batch();
    switch (record->kind) {
    case RECORD_PRESENT:
        put_present(&record->thread, &record->present);
        break;
    case RECORD_WORK:
        put_work(&record->thread, &record->work);
        break;
    case RECORD_DROPPED:
        put_dropped(record->dropped);
        break;
    case RECORD_ENDED:
        put_moment(LAYER_ENDED, record->ended_ns);
        progress.has_unwritten_end = true;
        progress.ended_ns = record->ended_ns;
        break;
    }
}

void lines_end(int64_t exited_ns)
{
    lines_write();
    begin_batch();
    put_moment(LAYER_EXITED, exited_ns);
    write_batch(0);
}

void lines_forget(void)
{
    batch.length = 0;
    batch.if_lost = (struct losses){0};
    memset(&progress, 0, sizeof progress);
    memset(&known, 0, sizeof known);
}
