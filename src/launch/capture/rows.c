#include "launch/capture/rows.h"

#include <errno.h>

#include "core/run/process_name.h"
#include "launch/loggers/presentmon.h"
#include "os/file.h"

#define PID_DIGITS_MAX 10

/* A row starts "NAME,PID,0x". The name is not quoted, and may have commas. */
static void read_process(struct capture_row *row)
{
    const struct span line = row->line;

    for (size_t comma = 0; comma < line.length; comma++) {
        size_t end = comma + 1;
        int64_t pid = 0;

        if (line.text[comma] != ',')
            continue;
        for (; end < line.length && end - comma <= PID_DIGITS_MAX && is_digit(line.text[end]);
             end++)
            pid = 10 * pid + (line.text[end] - '0');
        if (end > comma + 1 && span_starts_with(span_after(line, end), ",0x")) {
            row->pid = pid;
            row->name_bytes = comma;
            text_clean(row->name, sizeof row->name, (struct span){line.text, comma});
            return;
        }
    }
}

bool capture_row_take(struct span *lines, struct capture_row *row)
{
    if (lines->length == 0)
        return false;

    const char *end = memchr(lines->text, '\n', lines->length);
    *row = (struct capture_row){
        .line = {lines->text, end != NULL ? (size_t)(end + 1 - lines->text) : lines->length},
        .pid = PID_UNKNOWN};
    *lines = span_after(*lines, row->line.length);
    read_process(row);
    return true;
}

void row_buffer_add(struct row_buffer *buffer, struct span text)
{
    if (text.length == 0)
        return;
    buffer->bytes = memory_grow(buffer->bytes, buffer->length + text.length, &buffer->capacity, 1);
    memcpy(buffer->bytes + buffer->length, text.text, text.length);
    buffer->length += text.length;
}

void row_buffer_add_named(struct row_buffer *buffer, struct span lines, struct local_names *names,
                          int64_t now_ns)
{
    for (struct capture_row row; capture_row_take(&lines, &row);) {
        const char *name =
            local_name_is_needed(row.name) ? local_name_of(names, row.pid, now_ns) : "";

        row_buffer_add(buffer, span_of(name));
        row_buffer_add(buffer, span_after(row.line, name[0] != '\0' ? row.name_bytes : 0));
    }
}

void row_buffer_add_of_game(struct row_buffer *buffer, struct span lines,
                            bool (*is_of_game)(const void *context, int64_t pid),
                            const void *context)
{
    for (struct capture_row row; capture_row_take(&lines, &row);)
        if (row.pid == PID_UNKNOWN || is_of_game(context, row.pid) ||
            process_name_is_scaler(row.name))
            row_buffer_add(buffer, row.line);
}

bool capture_log_create(struct capture_log *log, const char *folder, struct error *error)
{
    text_join_path(log->path, sizeof log->path, folder, PRESENTMON_LOG_NAME);
    log->fd = file_create(log->path, false, error);
    return log->fd >= 0;
}

bool capture_log_write(const struct capture_log *log, struct row_buffer *buffer,
                       struct error *error)
{
    const size_t length = buffer->length;

    buffer->length = 0;
    return length == 0 || file_write(log->fd, buffer->bytes, length) ||
           error_set(error, "%s: cannot be written: %s", log->path, strerror(errno));
}
