#include "sources/launch_choices.h"

#include "os/file.h"
#include "sources/formats/recording.h"
#include "sources/journal.h"
#include "sources/launch_folder.h"

/* Each line after this is a #choice, as in a recording. */
#define SIGNATURE "#frametail-sections,1\n"

bool launch_choices_add(const char *folder, const struct log_event *choice)
{
    char line[RECORDING_LINE_SIZE + 1];

    line[recording_write_event(line, choice)] = '\0';
    return launch_folder_append(folder, LAUNCH_CHOICES_NAME, SIGNATURE, line);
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
