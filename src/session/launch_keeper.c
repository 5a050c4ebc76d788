#include "session/launch_keeper.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "launch/log_dir.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/journal.h"
#include "sources/launch_folder.h"
#include "sources/launch_record.h"

#define RESERVE_NAME LAUNCH_KEPT_PREFIX "room"
#define TRIAL_NAME LAUNCH_KEPT_PREFIX "trial"
#define RESERVE_BYTES (8 << 10)
#define NEARLY_FULL_BYTES (64 << 10)
#define OUTPUT_LOOK_EVERY_NS (500 * NS_PER_MS)
#define OUTPUT_PART_BYTES (256 << 10) /* of its start, and of its end */
#define OUTPUT_MAX_BYTES (4 * OUTPUT_PART_BYTES)
#define OUTPUT_BUSY_MAX_BYTES (16 * OUTPUT_MAX_BYTES)
#define OUTPUT_CUT "\n[frametail left out the middle of this output]\n"

/* After a failure, errno says why. */
static bool write_blanks(const char *folder, const char *name)
{
    static const char blanks[RESERVE_BYTES];
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, name);

    const int fd = file_open_to_write(path, OPENING_REPLACING);
    const bool is_written = fd >= 0 && file_write(fd, blanks, sizeof blanks);
    const int fault = errno;
    file_close(fd);
    errno = fault;
    return is_written;
}

static void remove_in(const char *folder, const char *name)
{
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, name);
    file_remove(path);
}

static void add_to_journal(const char *folder, const struct log_event *event)
{
    const int journal = journal_open(folder);

    if (journal >= 0)
        journal_add(journal, (struct journal_place){0}, event);
    file_close(journal);
}

void launch_keeper_begin(const char *folder, const struct measure_options *measure)
{
    if (measure->skip_ns > 0 || measure->until_ns > 0)
        add_to_journal(folder,
                       &(struct log_event){.kind = EVENT_LIMITS,
                                           .limits = {measure->skip_ns, measure->until_ns}});
    write_blanks(folder, RESERVE_NAME);
}

void launch_keeper_note(const struct launch_keeper *keeper, const char *key, const char *text)
{
    if (keeper->full_disk[0] != '\0')
        remove_in(keeper->folder, RESERVE_NAME);
    add_to_journal(
        keeper->folder,
        &(struct log_event){.kind = EVENT_NOTE, .key = key, .text = text, .origin = ORIGIN_ANY});
}

static void describe_full_disk(const char *folder, char message[NOTE_TEXT_SIZE])
{
    char disk[PATH_SIZE], raw[NOTE_TEXT_SIZE];

    directory_disk_of(folder, disk);
    text_format(raw, sizeof raw, "the disk was full, so the logger may have lost frames: %s", disk);
    text_clean(message, NOTE_TEXT_SIZE, span_of(raw));
}

bool disk_is_nearly_full(const char *folder, char message[NOTE_TEXT_SIZE])
{
    if (directory_free_bytes(folder) >= NEARLY_FULL_BYTES)
        return false;
    describe_full_disk(folder, message);
    return true;
}

/* Only a write tells for sure: root may use more than is said to be free, and a quota allows less.
 */
void launch_keeper_try_disk(struct launch_keeper *keeper)
{
    if (keeper->full_disk[0] != '\0')
        return;
    if (!write_blanks(keeper->folder, TRIAL_NAME) && file_error_is_full(errno)) {
        describe_full_disk(keeper->folder, keeper->full_disk);
        launch_keeper_note(keeper, doubt_info[DOUBT_FULL_DISK].note_key, keeper->full_disk);
    }
    remove_in(keeper->folder, TRIAL_NAME);
}

/* What the game appends during the cut is lost, and may be its last words. So the cut waits until
 * it has been quiet since the last look, while there is room. */
static void shorten_output(struct launch_keeper *keeper, bool has_ended)
{
    const size_t cut_length = strlen(OUTPUT_CUT);
    const int64_t before_bytes = keeper->output_bytes;
    struct file_status status;
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, keeper->folder, GAME_OUTPUT_NAME);
    keeper->output_bytes = file_status_of_entry(path, &status) ? status.size_bytes : 0;
    if (keeper->output_bytes <= (has_ended || keeper->output_bytes == before_bytes
                                     ? OUTPUT_MAX_BYTES
                                     : OUTPUT_BUSY_MAX_BYTES))
        return;

    char *ending = memory_new(cut_length + OUTPUT_PART_BYTES + 1, 1);
    const int from = file_open(path), to = file_open_to_write(path, OPENING_EXISTING);
    memcpy(ending, OUTPUT_CUT, cut_length + 1);
    if (file_status_of_open(from, &status) &&
        file_read_at(from, ending + cut_length, OUTPUT_PART_BYTES,
                     status.size_bytes - OUTPUT_PART_BYTES) == OUTPUT_PART_BYTES)
        file_replace_ending(to, OUTPUT_PART_BYTES,
                            (struct span){ending, cut_length + OUTPUT_PART_BYTES});
    file_close(from);
    file_close(to);
    free(ending);
}

void launch_keeper_tick(struct launch_keeper *keeper, int64_t now_ns)
{
    if (now_ns >= keeper->output_look_ns) {
        keeper->output_look_ns = now_ns + OUTPUT_LOOK_EVERY_NS;
        shorten_output(keeper, false);
    }
    if (directory_free_bytes(keeper->folder) < NEARLY_FULL_BYTES)
        launch_keeper_try_disk(keeper);
}

void launch_keeper_close(struct launch_keeper *keeper)
{
    shorten_output(keeper, true);
    remove_in(keeper->folder, RESERVE_NAME);
    launch_record_close(keeper->folder);
    journal_close(keeper->folder);
}
