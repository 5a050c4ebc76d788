#include "sources/journal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/formats/recording.h"
#include "sources/launch_folder.h"

/*
 * After the signature, each line is "ROW,CHECK," and then a line as in a recording. It is read as
 * if it stood after so many frames of a log. Lines need not be in order, and of #open and #closed
 * the last counts.
 *
 * The check starts as the low 32 bits of a hash of the log's file name. For each frame it is
 * multiplied by CHECK_FACTOR, and the presented interval in nanoseconds is added, modulo 2^32. So
 * the lines of a log that was renamed, edited or rewritten are left out.
 */
#define JOURNAL_SIGNATURE "#frametail-journal,1\n"
#define HEAD_BYTES (128 << 10) /* more than all the notes that a launch can begin with */
#define LAUNCH_PLACE "0,0,"    /* of a line that holds for the whole launch */
#define JOURNAL_MAX_BYTES (256 << 20)
#define CLOSING_WAIT_NS (2 * NS_PER_S)
#define PLACE_SIZE 40
#define CHECK_FACTOR UINT32_C(16777619)
#define RECENT_ROWS 8192 /* by which a reader may be ahead of the process that adds causes */
#define NEWS_BYTES (16 << 10)

_Static_assert(NEWS_BYTES > PLACE_SIZE + RECORDING_LINE_SIZE, "a read must hold any line");

struct entry {
    struct journal_place place; /* row 0 is a note, which holds for every log */
    struct span line;           /* as in a recording */
};

struct recent_row {
    int64_t step_ns;
    uint32_t check, stream;
};

/* The causes that another process adds. Each is tied to the row that that process had read last. */
struct news {
    int fd;
    struct decoder *decoder;
    struct entry *entries; /* for rows that have yet to come; their lines are copies */
    size_t count, capacity;
    struct axis axis;
    struct recent_row rows[RECENT_ROWS];
};

struct journal_reader {
    struct journal_place place;
    int64_t read_bytes; /* of whole lines */
    struct news *news;  /* NULL unless it is following */
    bool was_opened;    /* which no journal before version 1.2.0 says */
    bool is_open, must_be_closed;
    char *text;
    struct entry *entries; /* by row, and then as they were written */
    size_t count, capacity, next;
    struct decoder *decoder;
    /* Of the event that is being passed on. */
    const char *origin;
    const struct sink *sink;
    int64_t late_ns; /* the frames since its row */
};

static bool is_kept_kind(struct span line)
{
    static const enum log_event_kind kinds[] = {EVENT_NOTE, EVENT_CAUSE, EVENT_LOAD, EVENT_MARK,
                                                EVENT_FOCUS};

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts_with(line, recording_directives[kinds[i]].name))
            return true;
    return false;
}

/* The line ends in a line feed. One that makes no sense may be a later version's, and is left. */
static bool parse_entry(const char *line, const char *end, struct entry *entry)
{
    char *rest = NULL;

    if (!is_digit(*line))
        return false;
    entry->place.row = strtoull(line, &rest, 10);
    if (*rest != ',' || !is_digit(rest[1]))
        return false;
    entry->place.check = (uint32_t)strtoull(rest + 1, &rest, 10);
    entry->line = (struct span){rest + 1, (size_t)(end - rest)};
    return *rest == ',';
}

static void add_entry(struct journal_reader *reader, const char *line, const char *end)
{
    struct entry entry;

    reader->read_bytes += end + 1 - line;
    if (!parse_entry(line, end, &entry))
        return;
    reader->is_open |= span_starts_with(entry.line, OPEN_DIRECTIVE "\n");
    reader->was_opened |= reader->is_open;
    reader->is_open &= !span_starts_with(entry.line, CLOSED_DIRECTIVE "\n");
    if (!is_kept_kind(entry.line))
        return;
    reader->entries = memory_grow(reader->entries, reader->count, &reader->capacity, sizeof entry);
    reader->entries[reader->count++] = entry;
}

static int by_row(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (a->place.row != b->place.row)
        return a->place.row > b->place.row ? 1 : -1;
    return (a->line.text > b->line.text) - (a->line.text < b->line.text);
}

static void read_entries(struct journal_reader *reader, int fd)
{
    struct file_status status;

    if (!file_status_of_open(fd, &status) || status.kind != FILE_REGULAR)
        return;

    const size_t size = (size_t)MIN(status.size_bytes, JOURNAL_MAX_BYTES);
    reader->text = memory_new(size + 1, 1);

    const int64_t got = file_read_at(fd, reader->text, size, 0);
    const char *stop = reader->text + MAX(got, 0);
    for (const char *line = reader->text, *end;
         (end = memchr(line, '\n', (size_t)(stop - line))) != NULL; line = end + 1)
        add_entry(reader, line, end);
    if (reader->count > 0)
        qsort(reader->entries, reader->count, sizeof *reader->entries, by_row);
}

/* A log's stream is named differently live and loaded, so each event takes the present names. */
static void pass_on(void *context, const struct log_event *event)
{
    const struct journal_reader *reader = context;
    struct log_event named = *event;
    struct cause_report report;

    /* bench used to name a configuration by its whole command, arguments and all. */
    if (event->kind == EVENT_NOTE && !reader->was_opened &&
        strcmp(event->key, "Configuration") == 0 &&
        (strstr(event->text, " -") != NULL ||
         (strchr(event->text, '/') != NULL && strchr(event->text, ' ') != NULL)))
        return;
    /* What the user noted of the launch comes before what one of its logs says. */
    if (event->kind == EVENT_NOTE && event->count == NOTE_PLAIN)
        named.count = NOTE_HOLDS;
    named.origin = reader->origin;
    if (event->kind == EVENT_CAUSE) {
        report = *event->cause;
        report.ago_ns += reader->late_ns;
        named.cause = &report;
    }
    if (event->kind == EVENT_MARK)
        named.text = "";
    if (event->kind != EVENT_SKIPPED)
        sink_event(reader->sink, named);
}

struct decoder *journal_new_decoder(struct sink sink)
{
    struct decoder *decoder = decoder_new(sink, (struct decoder_options){.is_datagrams = true});
    char header[RECORDING_LINE_SIZE];
    struct error error;

    decoder_feed(decoder,
                 (struct span){header, recording_write_header(header, RECORDING_ALL_COLUMNS)},
                 &error);
    return decoder;
}

struct journal_reader *journal_reader_open(const char *folder, const char *log_path,
                                           bool must_be_closed)
{
    struct journal_reader *reader = memory_new(1, sizeof *reader);
    char path[PATH_SIZE];

    reader->must_be_closed = must_be_closed;
    reader->place.check =
        (uint32_t)span_hash(log_name_unpacked(launch_folder_log_name(log_path)), 0);
    text_join_path(path, sizeof path, folder, LAUNCH_JOURNAL_NAME);

    const int fd = file_open(path);
    if (fd < 0)
        return reader;
    read_entries(reader, fd);
    file_close(fd);
    reader->decoder = journal_new_decoder((struct sink){reader, sink_nowhere().frame, pass_on});
    return reader;
}

static void drop_entries(struct journal_reader *reader)
{
    decoder_free(reader->decoder);
    free(reader->entries);
    free(reader->text);
    *reader = (struct journal_reader){
        .place = reader->place, .read_bytes = reader->read_bytes, .news = reader->news};
}

static void note_row(struct journal_reader *reader, const struct stream_id *id,
                     const struct frame *frame)
{
    struct news *news = reader->news;
    const uint32_t stream = (uint32_t)id->key;
    const int64_t step_ns = axis_advance(&news->axis, frame);
    const bool goes_on = news->rows[(reader->place.row - 1) % RECENT_ROWS].stream == stream;

    news->rows[reader->place.row % RECENT_ROWS] = (struct recent_row){
        goes_on ? step_ns : frame_interval_ns(frame), reader->place.check, stream};
}

void journal_reader_add(struct journal_reader *reader, const struct stream_id *id,
                        const struct frame *frame, const struct sink *sink)
{
    struct journal_place *place = &reader->place;
    struct error error;

    place->row++;
    place->check = place->check * CHECK_FACTOR + (uint32_t)frame->interval_ns[SERIES_PRESENTED];
    if (reader->news != NULL)
        note_row(reader, id, frame);
    if (reader->text == NULL)
        return;
    if (place->row == 1 && reader->is_open && reader->must_be_closed)
        sink_event(sink, doubt_event(DOUBT_UNFINISHED,
                                     "the launch is unfinished: its game still runs, or frametail "
                                     "was killed",
                                     id->origin));
    reader->origin = id->origin;
    reader->late_ns = 0;
    reader->sink = sink;
    for (; reader->next < reader->count; reader->next++) {
        const struct entry *entry = &reader->entries[reader->next];

        if (entry->place.row > place->row)
            return;
        if (entry->place.row == 0 || entry->place.check == place->check)
            decoder_feed(reader->decoder, entry->line, &error);
    }
    drop_entries(reader);
}

void journal_reader_follow(struct journal_reader *reader, const char *folder)
{
    char path[PATH_SIZE];

    ASSERT(reader->place.row == 0);
    text_join_path(path, sizeof path, folder, LAUNCH_JOURNAL_NAME);

    const int fd = reader->is_open ? file_open(path) : -1;
    if (fd < 0)
        return;
    reader->news = memory_new(1, sizeof *reader->news);
    reader->news->fd = fd;
    reader->news->decoder =
        journal_new_decoder((struct sink){reader, sink_nowhere().frame, pass_on});
}

static void read_news(struct journal_reader *reader)
{
    struct news *news = reader->news;
    char text[NEWS_BYTES];
    const int64_t got = file_read_at(news->fd, text, sizeof text, reader->read_bytes);
    const char *line = text, *stop = text + MAX(got, 0);

    for (const char *end; (end = memchr(line, '\n', (size_t)(stop - line))) != NULL;
         line = end + 1) {
        struct entry entry;

        if (!parse_entry(line, end, &entry) ||
            !span_starts_with(entry.line, recording_directives[EVENT_CAUSE].name))
            continue;
        entry.line.text = memory_copy(entry.line.text, entry.line.length, 1);
        news->entries = memory_grow(news->entries, news->count, &news->capacity, sizeof entry);
        news->entries[news->count++] = entry;
    }
    /* A line that fills the whole read is damaged. */
    reader->read_bytes += line == text && got == NEWS_BYTES ? got : line - text;
}

static void pass_on_late(struct journal_reader *reader, const struct entry *entry)
{
    const struct recent_row *rows = reader->news->rows,
                            *own = &rows[entry->place.row % RECENT_ROWS];
    struct error error;

    if (reader->place.row - entry->place.row >= RECENT_ROWS || own->check != entry->place.check)
        return;
    reader->late_ns = 0;
    for (uint64_t row = entry->place.row + 1; row <= reader->place.row; row++)
        if (rows[row % RECENT_ROWS].stream == own->stream)
            reader->late_ns += rows[row % RECENT_ROWS].step_ns;
    decoder_feed(reader->news->decoder, entry->line, &error);
}

void journal_reader_catch_up(struct journal_reader *reader, const char *origin,
                             const struct sink *sink)
{
    struct news *news = reader->news;
    size_t kept = 0;

    if (news == NULL)
        return;
    read_news(reader);
    reader->origin = origin;
    reader->sink = sink;
    for (size_t i = 0; i < news->count; i++) {
        if (news->entries[i].place.row > reader->place.row) {
            news->entries[kept++] = news->entries[i];
            continue;
        }
        pass_on_late(reader, &news->entries[i]);
        free((char *)news->entries[i].line.text);
    }
    news->count = kept;
}

bool journal_reader_is_following(const struct journal_reader *reader)
{
    return reader->news != NULL;
}

void journal_reader_stop_following(struct journal_reader *reader)
{
    struct news *news = reader->news;

    if (news == NULL)
        return;
    for (size_t i = 0; i < news->count; i++)
        free((char *)news->entries[i].line.text);
    free(news->entries);
    decoder_free(news->decoder);
    file_close(news->fd);
    free(news);
    reader->news = NULL;
}

struct journal_place journal_reader_place(const struct journal_reader *reader)
{
    return reader->place;
}

void journal_reader_close(struct journal_reader *reader)
{
    if (reader == NULL)
        return;
    journal_reader_stop_following(reader);
    drop_entries(reader);
    free(reader);
}

int journal_open(const char *folder)
{
    char path[PATH_SIZE];
    struct file_status status;

    text_join_path(path, sizeof path, folder, LAUNCH_JOURNAL_NAME);
    if (file_status_of_entry(path, &status) && status.kind != FILE_REGULAR)
        return -1;
    return file_open_to_append(path);
}

bool journal_add(int fd, struct journal_place place, const struct log_event *event)
{
    char line[PLACE_SIZE + RECORDING_LINE_SIZE];

    text_format(line, PLACE_SIZE, "%" PRIu64 ",%" PRIu32 ",", place.row, place.check);

    const size_t length = strlen(line);
    return file_write(fd, line, length + recording_write_event(line + length, event));
}

bool journal_begin(const char *folder, const struct metadata *notes)
{
    const int fd = journal_open(folder);

    if (fd < 0)
        return false;

    static const char start[] = JOURNAL_SIGNATURE LAUNCH_PLACE OPEN_DIRECTIVE "\n";
    bool is_written = file_write(fd, start, strlen(start));
    for (size_t i = 0; is_written && i < notes->count; i++)
        is_written = journal_add(fd, (struct journal_place){0},
                                 &(struct log_event){.kind = EVENT_NOTE,
                                                     .key = notes->items[i].key,
                                                     .text = notes->items[i].text,
                                                     .origin = ORIGIN_ANY});
    return file_close(fd) && is_written;
}

static void add_line(const char *folder, const char *line)
{
    const int fd = journal_open(folder);

    if (fd >= 0)
        file_write(fd, line, strlen(line));
    file_close(fd);
}

void journal_close(const char *folder)
{
    add_line(folder, LAUNCH_PLACE CLOSED_DIRECTIVE "\n");
}

void journal_reopen(const char *folder)
{
    add_line(folder, LAUNCH_PLACE OPEN_DIRECTIVE "\n");
}

bool journal_is_open(const char *folder)
{
    struct journal_reader *reader = journal_reader_open(folder, "", false);
    const bool is_unclosed = reader->is_open;

    journal_reader_close(reader);
    return is_unclosed;
}

void journal_await_closing(const char *folder)
{
    const int64_t deadline_ns =
        clock_now_ns() + (directory_is_in_use(folder) ? CLOSING_WAIT_NS / 4 : CLOSING_WAIT_NS);

    while (journal_is_open(folder) && clock_now_ns() < deadline_ns)
        clock_sleep(CLOSING_WAIT_NS / 50);
}

void journal_send_limits(const char *folder, struct sink sink)
{
    char path[PATH_SIZE], start[32];
    char *head = memory_new(HEAD_BYTES + 1, 1);

    text_join_path(path, sizeof path, folder, LAUNCH_JOURNAL_NAME);
    text_format(start, sizeof start, "\n" LAUNCH_PLACE "%s,",
                recording_directives[EVENT_LIMITS].name);

    const int fd = file_open(path);
    const char *line =
        fd >= 0 && file_read_at(fd, head, HEAD_BYTES, 0) > 0 ? strstr(head, start) : NULL;
    if (line != NULL) {
        struct decoder *decoder = journal_new_decoder(sink);
        struct error error;

        line += strlen("\n" LAUNCH_PLACE);
        decoder_feed(decoder, (struct span){line, strcspn(line, "\n") + 1}, &error);
        decoder_free(decoder);
    }
    file_close(fd);
    free(head);
}
