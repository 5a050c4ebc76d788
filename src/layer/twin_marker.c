#include "layer/twin_marker.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "layer/settings.h"

#define OPEN_FLAGS (O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK)
#define PATH_SIZE (PATH_MAX + 2 * NAME_MAX)
#define OFFSETS_SIZE 32
#define MOST_MARKERS 10000
/* A file's time may be earlier than the write by a tick of the kernel's clock, at most 10 ms. */
#define FILE_TIME_SLACK_NS (20 * NS_PER_MS)

/* One look at the file, and the drawing on both sides of it. */
struct look {
    struct drawing before, after;
    struct statx status;
    size_t start_bytes;
    char start[LAYER_TWIN_QUOTE_BYTES];
};

enum growth { GROWTH_OWN, GROWTH_UNSURE, GROWTH_REPEATS };

static int open_marker(const struct twin *twin, unsigned number, int flags)
{
    char path[PATH_SIZE];

    snprintf(path, sizeof path, "%s/" LAYER_TWIN_PREFIX "%04u-%s", settings_get()->folder, number,
             twin->name);
    return open(path, OPEN_FLAGS | O_WRONLY | flags, 0666);
}

/* The first call takes the first free number. */
static bool add_lines(struct twin *twin, const char *text)
{
    const size_t length = strlen(text);
    int fd = twin->marker != 0 ? open_marker(twin, twin->marker, 0) : -1;

    for (unsigned number = 1; twin->marker == 0 && number < MOST_MARKERS; number++) {
        fd = open_marker(twin, number, O_CREAT | O_EXCL);
        if (fd >= 0)
            twin->marker = number;
        else if (errno != EEXIST)
            break;
    }
    if (fd < 0)
        return false;

    const bool is_written = pwrite(fd, text, length, (off_t)twin->marker_bytes) == (ssize_t)length;
    close(fd);
    if (is_written)
        twin->marker_bytes += length;
    return is_written;
}

static bool add_offset(struct twin *twin, uint64_t offset)
{
    char text[OFFSETS_SIZE];

    snprintf(text, sizeof text, "%" PRIu64 "\n", offset);
    return add_lines(twin, text);
}

static bool begin_repeats(struct twin *twin)
{
    char text[OFFSETS_SIZE] = "";

    if (twin->marker_bytes > 0)
        return add_offset(twin, twin->own_bytes);
    if (twin->own_bytes > 0)
        snprintf(text, sizeof text, "0\n%" PRIu64 "\n", twin->own_bytes);
    return add_lines(twin, text);
}

static void quote_start(struct twin *twin)
{
    static const char digits[] = "0123456789abcdef";
    char text[sizeof LAYER_TWIN_QUOTE + 2 * sizeof twin->start + 1] = LAYER_TWIN_QUOTE;
    size_t length = strlen(text);

    if (twin->quoted_bytes == twin->start_bytes || (twin->marker_bytes == 0 && !twin->is_repeating))
        return;
    for (size_t i = twin->quoted_bytes; i < twin->start_bytes; i++) {
        text[length++] = digits[(unsigned char)twin->start[i] / 16];
        text[length++] = digits[(unsigned char)twin->start[i] % 16];
    }
    text[length] = '\n';
    if (add_lines(twin, text))
        twin->quoted_bytes = twin->start_bytes;
}

static void start_again(struct twin *twin)
{
    twin->status.stx_size = 0;
    twin->is_repeating = false;
    twin->own_bytes = 0;
    twin->is_in_doubt = false;
    twin->marker = 0;
    twin->marker_bytes = twin->start_bytes = twin->quoted_bytes = 0;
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
        twin->is_repeating = begin_repeats(twin);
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

void twin_start(struct twin *twin, const char *name, int fd, const struct statx *status,
                const struct drawing *before)
{
    snprintf(twin->name, sizeof twin->name, "%s", name);
    twin->fd = fd;
    twin->status = *status;
    twin->before = *before;
    start_again(twin);
}

/* NULs are no other text: they are left where a file is truncated under a writer that goes on. */
static bool is_new_log(const struct twin *twin, const struct look *look)
{
    for (size_t i = 0; i < twin->start_bytes && i < look->start_bytes; i++) {
        if (look->start[i] != twin->start[i] && look->start[i] != '\0')
            return true;
    }
    return look->status.stx_size < twin->status.stx_size;
}

static void take_look(struct twin *twin, const struct look *look)
{
    if (is_new_log(twin, look))
        start_again(twin);
    while (twin->start_bytes < look->start_bytes && look->start[twin->start_bytes] != '\0') {
        twin->start[twin->start_bytes] = look->start[twin->start_bytes];
        twin->start_bytes++;
    }
    if (twin->is_repeating ? follow_repeats(twin, look) : follow_own_frames(twin, look)) {
        twin->status = look->status;
        twin->before = look->before;
    }
    quote_start(twin);
}

/* False if another file has taken its name. */
static bool look_at_file(const struct twin *twin, struct look *look)
{
    char path[PATH_SIZE];

    snprintf(path, sizeof path, "%s/%s", settings_get()->folder, twin->name);

    const int fd = open(path, OPEN_FLAGS | O_RDONLY);
    const ssize_t got = fd >= 0 ? read(fd, look->start, sizeof look->start) : 0;
    if (fd >= 0)
        close(fd);
    look->start_bytes = got > 0 ? (size_t)got : 0;
    return status_of_path(path, &look->status) && is_same_file(&look->status, &twin->status);
}

static bool is_still_open(const struct twin *twin)
{
    struct statx status;

    return status_of_descriptor(twin->fd, &status) && is_same_file(&status, &twin->status);
}

/* What another process writes to the file does not move this one's descriptor. */
static bool has_written_end(int fd, int64_t earlier_position, uint64_t size_bytes)
{
    return (fcntl(fd, F_GETFL) & O_APPEND) != 0 || (earlier_position <= (int64_t)size_bytes &&
                                                    (int64_t)size_bytes <= lseek(fd, 0, SEEK_CUR));
}

void twin_offer_descriptor(struct twin *twin, int fd)
{
    const int64_t position = lseek(fd, 0, SEEK_CUR);
    struct statx status;

    if (!is_still_open(twin) || (position > 0 && status_of_descriptor(fd, &status) &&
                                 has_written_end(fd, position, status.stx_size)))
        twin->fd = fd;
}

bool twin_follow(struct twin *twin)
{
    struct look look = {.before = drawing_now()};
    const int64_t position = is_still_open(twin) ? lseek(twin->fd, 0, SEEK_CUR) : 0;

    if (!look_at_file(twin, &look))
        return false;
    look.after = drawing_now();

    const bool is_at_end = has_written_end(twin->fd, position, look.status.stx_size);
    const bool is_open = is_still_open(twin);
    /* One that was closed since the last look has its last rows, unless it has been begun again. */
    if (is_open ? is_at_end : !is_new_log(twin, &look))
        take_look(twin, &look);
    return is_open;
}
