#include "sources/probe/drm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "os/proc.h"

#define CLIENTS_MAX 16
#define NVIDIA_CARDS_MAX 64
#define NVIDIA_DEVICE "/dev/nvidia"
#define MEMORY_COUNT_MAX (INT64_C(1) << 42)
/* A game may have thousands of descriptors, so the time between scans grows to the longest. */
#define SCAN_SHORTEST_NS (500 * NS_PER_MS)
#define SCAN_LONGEST_NS (8 * NS_PER_S)
/* NVIDIA's driver reports no work. Beside it, a GPU that does less may be only passing frames on.
 */
#define LEAST_SHARE_BESIDE_NVIDIA 0.1

struct client {
    int fd; /* of its fdinfo */
    struct drm_usage usage;
    int64_t read_ns;
    int64_t work_ns; /* since the last scan */
};

struct drm {
    char folder[PATH_SIZE];
    struct client clients[CLIENTS_MAX];
    size_t count;
    char device[DRM_DEVICE_SIZE];
    bool has_nvidia, has_worked; /* the second is of any client, until the last scan */
    uint32_t nvidia_descriptors[NVIDIA_CARDS_MAX];
    int32_t nvidia_card;
    int64_t scanned_ns, scan_after_ns;
};

/* Of amdgpu, i915 and xe in turn. The first that is there counts. */
static const char *const busy_keys[] = {"drm-engine-gfx:", "drm-engine-render:", "drm-cycles-rcs:"};
static const char *const vram_keys[] = {
    "drm-resident-vram:", "drm-memory-vram:", "drm-resident-local0:", "drm-resident-vram0:"};

static struct span first_value_of(struct span text, const char *const *keys, size_t count)
{
    struct span value = span_of("");

    for (size_t i = 0; i < count && value.length == 0; i++)
        value = proc_parse_line(text, keys[i]);
    return value;
}

static int64_t bytes_of(struct span value)
{
    const int64_t count = proc_parse_field(value, "");

    if (count < 0 || count > MEMORY_COUNT_MAX)
        return 0;
    if (span_ends_with(value, "MiB"))
        return count << 20;
    if (span_ends_with(value, "KiB"))
        return count << 10;
    return is_digit(value.text[value.length - 1]) ? count : 0;
}

bool drm_usage_parse(struct span text, struct drm_usage *usage)
{
    text_clean(usage->device, sizeof usage->device, proc_parse_line(text, "drm-pdev:"));
    usage->client = proc_parse_field(proc_parse_line(text, "drm-client-id:"), "");
    usage->busy = proc_parse_field(first_value_of(text, busy_keys, COUNT_OF(busy_keys)), "");
    usage->total_cycles = proc_parse_field(proc_parse_line(text, "drm-total-cycles-rcs:"), "");
    usage->vram_bytes = bytes_of(first_value_of(text, vram_keys, COUNT_OF(vram_keys)));
    if (usage->total_cycles < 0 && proc_parse_line(text, "drm-cycles-rcs:").length > 0)
        usage->busy = -1;
    return usage->client >= 0 && usage->device[0] != '\0' &&
           usage->device[strspn(usage->device, "0123456789abcdef:.")] == '\0';
}

static bool is_same_client(const struct drm_usage *a, const struct drm_usage *b)
{
    return a->client == b->client && strcmp(a->device, b->device) == 0;
}

/* The time that a client was busy between two readings; -1 when unknown. */
static int64_t busy_between_ns(const struct drm_usage *before, const struct drm_usage *now,
                               int64_t span_ns)
{
    if (before->busy < 0 || now->busy < 0)
        return -1;

    const int64_t busy = MAX(now->busy - before->busy, 0);
    const int64_t cycles = now->total_cycles - before->total_cycles;

    /* Work may be counted only when it ends, and so exceed the span. */
    if (now->total_cycles < 0)
        return MIN(busy, span_ns + 10 * NS_PER_S);
    if (before->total_cycles < 0 || cycles <= 0)
        return -1;
    return round_to_int64(MIN((double)busy / (double)cycles, 100) * (double)span_ns);
}

/* False if the descriptor has been closed, or is now another file's. */
static bool update_client(struct client *client, int64_t now_ns, int64_t *busy_ns)
{
    struct proc_text text;
    struct drm_usage usage;

    if (!drm_usage_parse(proc_read(&text, client->fd), &usage) ||
        !is_same_client(&usage, &client->usage))
        return false;
    *busy_ns = busy_between_ns(&client->usage, &usage, now_ns - client->read_ns);
    /* After a counter has stepped back, the kernel asks that the larger value be kept. */
    if (usage.busy >= 0)
        usage.busy = MAX(usage.busy, client->usage.busy);
    client->usage = usage;
    client->read_ns = now_ns;
    client->work_ns += MAX(*busy_ns, 0);
    return true;
}

/* Other devices' clients are read only for a scan, since that can wake a sleeping device. */
static struct drm_sample update_clients(struct drm *drm, int64_t now_ns, bool reads_all)
{
    struct drm_sample sample = {
        .busy_ns = -1, .nvidia_card = drm->nvidia_card, .works_elsewhere = drm->has_worked};

    for (size_t i = drm->count; i-- > 0;) {
        struct client *client = &drm->clients[i];
        const bool counts = strcmp(client->usage.device, drm->device) == 0;
        int64_t busy_ns = -1;

        if ((counts || reads_all) && !update_client(client, now_ns, &busy_ns)) {
            file_close(client->fd);
            *client = drm->clients[--drm->count];
            drm->scan_after_ns = SCAN_SHORTEST_NS;
        } else if (counts) {
            if (busy_ns >= 0)
                sample.busy_ns = MAX(sample.busy_ns, 0) + busy_ns;
            sample.vram_bytes += client->usage.vram_bytes;
        }
    }
    memcpy(sample.device, drm->device, sizeof sample.device);
    return sample;
}

/* The game's GPU is the one on which it worked most. It stays so while the game does no work. */
static void choose_device(struct drm *drm, int64_t span_ns)
{
    int64_t most_ns = drm->has_nvidia ? (int64_t)(LEAST_SHARE_BESIDE_NVIDIA * (double)span_ns) : 0;

    if (drm->has_nvidia)
        drm->device[0] = '\0';
    for (size_t i = 0; i < drm->count; i++) {
        const char *device = drm->clients[i].usage.device;
        int64_t work_ns = 0;

        for (size_t k = 0; k < drm->count; k++)
            if (strcmp(drm->clients[k].usage.device, device) == 0)
                work_ns += drm->clients[k].work_ns;
        if (work_ns > most_ns) {
            most_ns = work_ns;
            memcpy(drm->device, device, sizeof drm->device);
        }
    }
    drm->has_worked = false;
    for (size_t i = 0; i < drm->count; i++) {
        drm->has_worked |= drm->clients[i].work_ns > 0;
        drm->clients[i].work_ns = 0;
    }
}

static void count_nvidia_descriptor(struct drm *drm, const char *target)
{
    if (!span_starts_with(span_of(target), NVIDIA_DEVICE))
        return;

    const char *number = target + strlen(NVIDIA_DEVICE);
    const int32_t card = proc_parse_id(number);
    drm->has_nvidia = true;
    if ((card > 0 || strcmp(number, "0") == 0) && card < NVIDIA_CARDS_MAX)
        drm->nvidia_descriptors[card]++;
}

/* A game may open every card to list them. -1 unless it has one open more often than the others. */
static int32_t most_opened_nvidia_card(const struct drm *drm)
{
    uint32_t most = 0;
    int32_t found = -1;

    for (int32_t card = 0; card < NVIDIA_CARDS_MAX; card++) {
        if (drm->nvidia_descriptors[card] >= most)
            found = drm->nvidia_descriptors[card] > most ? card : -1;
        most = MAX(most, drm->nvidia_descriptors[card]);
    }
    return found;
}

static void try_descriptor(struct drm *drm, int32_t fd)
{
    char path[PATH_SIZE], target[PATH_SIZE] = "";
    struct proc_text text;

    text_format(path, sizeof path, "%s/fd/%" PRId32, drm->folder, fd);
    proc_read_link(path, target);
    count_nvidia_descriptor(drm, target);
    if (!span_starts_with(span_of(target), "/dev/dri/") || drm->count == CLIENTS_MAX)
        return;

    struct client client = {.fd = proc_open("%s/fdinfo/%" PRId32, drm->folder, fd),
                            .read_ns = drm->scanned_ns};
    if (client.fd < 0)
        return;

    bool is_new = drm_usage_parse(proc_read(&text, client.fd), &client.usage);
    for (size_t i = 0; is_new && i < drm->count; i++)
        is_new = !is_same_client(&drm->clients[i].usage, &client.usage);
    if (is_new) {
        drm->clients[drm->count++] = client;
        drm->scan_after_ns = SCAN_SHORTEST_NS;
    } else {
        file_close(client.fd);
    }
}

static void scan(struct drm *drm, int64_t now_ns)
{
    const int64_t span_ns = now_ns - drm->scanned_ns;
    const struct proc_ids fds = proc_list("%s/fd", drm->folder);
    /* It takes two scans to see whether another GPU does the work. */
    const bool had_nvidia = drm->has_nvidia;

    drm->scanned_ns = now_ns;
    drm->scan_after_ns = MIN(2 * drm->scan_after_ns, SCAN_LONGEST_NS);
    drm->has_nvidia = false;
    memset(drm->nvidia_descriptors, 0, sizeof drm->nvidia_descriptors);
    for (size_t i = 0; i < fds.count; i++)
        try_descriptor(drm, fds.items[i]);
    free(fds.items);
    drm->scan_after_ns = MAX(drm->scan_after_ns, SCAN_SHORTEST_NS);
    choose_device(drm, span_ns);
    if (drm->has_nvidia && !had_nvidia)
        drm->scan_after_ns = SCAN_SHORTEST_NS;
    drm->nvidia_card = had_nvidia && drm->device[0] == '\0' ? most_opened_nvidia_card(drm) : -1;
}

bool drm_draws_on_nvidia(const struct drm_sample *sample, double card_load_pct)
{
    return sample->nvidia_card >= 0 && (!sample->works_elsewhere || card_load_pct > 0);
}

struct drm *drm_open(const char *root, int32_t pid)
{
    struct drm *drm = memory_new(1, sizeof *drm);

    drm->nvidia_card = -1;
    text_format(drm->folder, sizeof drm->folder, "%s/proc/%" PRId32, root, pid);
    return drm;
}

struct drm_sample drm_sample(struct drm *drm, int64_t now_ns)
{
    const bool scans = now_ns - drm->scanned_ns >= drm->scan_after_ns;
    const struct drm_sample sample = update_clients(drm, now_ns, scans);

    if (scans)
        scan(drm, now_ns);
    return sample;
}

void drm_close(struct drm *drm)
{
    for (size_t i = 0; i < drm->count; i++)
        file_close(drm->clients[i].fd);
    free(drm);
}
