#include "sources/launch_choices.h"

#include <string.h>

#include "os/file.h"
#include "sources/formats/recording.h"
#include "sources/journal.h"
#include "sources/launch_record.h"

#define SIGNATURE "#frametail-sections,1\n"

bool launch_choices_add(const char *folder, const struct log_event *choice)
{
    char path[PATH_SIZE], text[sizeof SIGNATURE + RECORDING_LINE_SIZE];
    struct file_status status;

    text_join_path(path, sizeof path, folder, LAUNCH_CHOICES_NAME);

    const bool is_new = !file_status_of_entry(path, &status);
    const int fd = is_new || status.kind == FILE_REGULAR ? file_open_to_append(path) : -1;
    if (fd < 0)
        return false;
    text_format(text, sizeof text, "%s", is_new ? SIGNATURE : "");

    const size_t length = strlen(text);
    const bool is_written =
        file_write(fd, text, length + recording_write_event(text + length, choice));
    return file_close(fd) && is_written;
}

static void pass_on(void *sink, const struct log_event *event)
{
    if (event->kind == EVENT_CHOICE)
        sink_event(sink, *event);
}

void launch_choices_send(const char *folder, struct sink sink)
{
    char path[PATH_SIZE], bytes[4096];
    struct error error;

    text_join_path(path, sizeof path, folder, LAUNCH_CHOICES_NAME);

    const int fd = file_is(path, FILE_REGULAR) ? file_open(path) : -1;
    if (fd < 0)
        return;

    struct decoder *decoder =
        journal_new_decoder((struct sink){&sink, sink_nowhere().frame, pass_on});
    for (int64_t offset = 0, got; (got = file_read_at(fd, bytes, sizeof bytes, offset)) > 0;
         offset += got)
        decoder_feed(decoder, (struct span){bytes, (size_t)got}, &error);
    decoder_free(decoder);
    file_close(fd);
}
