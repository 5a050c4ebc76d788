#include "layer/twin_marker.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "layer/log_format.h"
#include "layer/settings.h"

/* No twin's name starts with a dot, so this is no twin's marker. */
#define DRAFT_PREFIX LAYER_TWIN_PREFIX "."
#define OPEN_FLAGS (O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK)
#define PATH_SIZE (PATH_MAX + 2 * NAME_MAX)
#define OFFSETS_SIZE 32
/* A file's time may be earlier than the write by a tick of the kernel's clock, at most 10 ms. */
#define FILE_TIME_SLACK_NS (20 * NS_PER_MS)

/* One stat of the file, and the drawing on both sides of it. */
struct look {
    struct drawing before, after;
    struct statx status;
};

enum growth { GROWTH_OWN, GROWTH_UNSURE, GROWTH_REPEATS };

static const char *path_of(char path[PATH_SIZE], const char *prefix, const struct twin *twin)
{
    snprintf(path, PATH_SIZE, "%s/%s%s", settings_get()->folder, prefix, twin->name);
    return path;
}

static bool write_at(const char *path, int flags, size_t offset, const char *text, size_t length)
{
    const int fd = open(path, OPEN_FLAGS | flags, 0666);

    if (fd < 0)
        return false;

    const bool is_written =
        length == 0 || pwrite(fd, text, length, (off_t)offset) == (ssize_t)length;
    close(fd);
    return is_written;
}

static bool make_marker(struct twin *twin)
{
    char marker[PATH_SIZE], draft[PATH_SIZE], text[OFFSETS_SIZE];
    size_t length = 0;

    path_of(marker, LAYER_TWIN_PREFIX, twin);
    if (twin->own_bytes == 0) {
        if (!write_at(marker, O_CREAT | O_TRUNC, 0, "", 0))
            return false;
    } else {
        length = (size_t)snprintf(text, sizeof text, "0\n%" PRIu64 "\n", twin->own_bytes);
        path_of(draft, DRAFT_PREFIX, twin);
        if (!write_at(draft, O_CREAT | O_TRUNC, 0, text, length) || rename(draft, marker) != 0) {
            unlink(draft);
            return false;
        }
    }
    twin->has_marker = true;
    twin->is_marker_void = false;
    twin->marker_bytes = length;
    return true;
}

static bool add_offset(struct twin *twin, uint64_t offset)
{
    char marker[PATH_SIZE], text[OFFSETS_SIZE];
    const size_t length = (size_t)snprintf(text, sizeof text, "%" PRIu64 "\n", offset);

    if (!write_at(path_of(marker, LAYER_TWIN_PREFIX, twin), 0, twin->marker_bytes, text, length))
        return false;
    twin->marker_bytes += length;
    return true;
}

static void start_again(struct twin *twin)
{
    twin->status.stx_size = 0;
    twin->is_repeating = false;
    twin->own_bytes = 0;
    twin->is_in_doubt = false;
    twin->is_marker_void |= twin->has_marker;
    twin->has_marker = false;
    twin->marker_bytes = 0;
}

static void remove_void_marker(struct twin *twin)
{
    char marker[PATH_SIZE];

    if (twin->is_marker_void)
        unlink(path_of(marker, LAYER_TWIN_PREFIX, twin));
    twin->is_marker_void = false;
}

static bool had_no_swap_chain(const struct drawing *from, const struct drawing *until)
{
    return !from->has_swap_chain && !from->is_presenting && from->openings == until->openings;
}

/*
 * What a file that does not repeat has gained since the last look. A logger that is nearer to the
 * game writes a frame before the layer sees its present, but not before there is a swap chain.
 */
static enum growth judge_growth(const struct twin *twin, const struct look *look)
{
    const struct drawing *now = &look->after;
    const uint32_t turns = now->turns - twin->before.turns;
    const int64_t written_ns = modified_ns(&look->status) - calendar_ns() + now_ns();

    if (had_no_swap_chain(&twin->before, now) ||
        (had_no_swap_chain(&look->before, now) && written_ns > now->closed_ns) ||
        written_ns + FILE_TIME_SLACK_NS < now->first_opened_ns)
        return GROWTH_OWN;
    if (twin->before.is_presenting || turns > 2)
        return GROWTH_REPEATS;
    if (turns < 2 && written_ns + FILE_TIME_SLACK_NS < now->opened_ns)
        return GROWTH_OWN;
    if (turns > 0 && (written_ns >= now->began_ns || twin->is_in_doubt))
        return GROWTH_REPEATS;
    return GROWTH_UNSURE;
}

/* False if the marker could not be written. The next look then tries again. */
static bool follow_own_frames(struct twin *twin, const struct look *look)
{
    if (look->status.stx_size == twin->status.stx_size)
        return true;
    switch (judge_growth(twin, look)) {
    case GROWTH_OWN:
        twin->own_bytes = look->status.stx_size;
        twin->is_in_doubt = false;
        return true;
    case GROWTH_UNSURE:
        twin->is_in_doubt |= look->after.turns != twin->before.turns;
        return true;
    default:
        twin->is_repeating =
            twin->has_marker ? add_offset(twin, twin->own_bytes) : make_marker(twin);
        return twin->is_repeating;
    }
}

/* Its own frames begin only if it grew between two looks with no swap chain from first to last. */
static bool follow_repeats(struct twin *twin, const struct look *look)
{
    if (look->status.stx_size == twin->status.stx_size ||
        !had_no_swap_chain(&twin->before, &look->after))
        return true;
    if (!add_offset(twin, twin->status.stx_size))
        return false;
    twin->is_repeating = false;
    twin->own_bytes = look->status.stx_size;
    twin->is_in_doubt = false;
    return true;
}

void twin_start(struct twin *twin, const char *name, const struct statx *status,
                const struct drawing *before)
{
    snprintf(twin->name, sizeof twin->name, "%s", name);
    twin->status = *status;
    twin->before = *before;
    start_again(twin);
}

bool twin_follow(struct twin *twin)
{
    struct look look = {.before = drawing_now()};
    char path[PATH_SIZE];

    /* Whatever it gains is a repeat, and an empty marker stays true even if the file shrinks. */
    if (twin->is_repeating && twin->marker_bytes == 0 && look.before.is_presenting) {
        twin->before = look.before;
        return true;
    }
    if (!status_of_path(path_of(path, "", twin), &look.status))
        return true;
    look.after = drawing_now();

    const bool is_same = is_same_file(&look.status, &twin->status);
    if (!is_same || look.status.stx_size < twin->status.stx_size)
        start_again(twin);
    if (is_same &&
        (twin->is_repeating ? follow_repeats(twin, &look) : follow_own_frames(twin, &look))) {
        twin->status = look.status;
        twin->before = look.before;
    }
    remove_void_marker(twin);
    return is_same;
}
