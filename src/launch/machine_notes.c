#include "launch/machine_notes.h"

#include <stdlib.h>
#include <string.h>

#include "os/directory.h"
#include "os/file.h"
#include "os/proc.h"

#define ID_LIST_MAX_BYTES (16 << 20)

static void read_line(const char *folder, const char *name, const char *key, char *out, size_t size)
{
    struct proc_text text;

    text_clean(out, size,
               span_trim(proc_parse_line(proc_read_path(&text, "%s/%s", folder, name), key)));
}

/* NULL if there is none. The caller frees it. */
static char *read_id_list(const char *root, const char *name)
{
    char path[PATH_SIZE];

    text_format(path, sizeof path, "%s/usr/share/%s", root, name);
    return file_read_start(path, ID_LIST_MAX_BYTES);
}

/* The rest of the first line that starts so, in any letter case; NULL for none. */
static const char *find_entry(const char *list, const char *start, bool stays_indented)
{
    const size_t length = strlen(start);

    for (const char *line = list; line != NULL && *line != '\0';) {
        const size_t line_length = strcspn(line, "\n");

        if (stays_indented && strchr("\t#\n", *line) == NULL)
            break;
        if (span_starts_with((struct span){line, line_length}, start))
            return line + length;
        line += line_length + (line[line_length] != '\0');
    }
    return NULL;
}

static struct span line_at(const char *text)
{
    return span_trim((struct span){text, strcspn(text, "\n")});
}

/* One PCI number serves several of AMD's cards. Only the revision tells them apart. */
static void name_by_revision(const char *root, const char *folder, const char *device,
                             struct gpu *gpu)
{
    char revision[8], start[32];
    char *list = read_id_list(root, "libdrm/amdgpu.ids");

    read_line(folder, "revision", "0x", revision, sizeof revision);
    text_format(start, sizeof start, "%s,\t%s,\t", device, revision);

    const char *name = find_entry(list, start, false);
    if (name != NULL)
        text_clean(gpu->name, sizeof gpu->name, line_at(name));
    free(list);
}

/* A vendor's line in that list is followed by its devices, indented. */
static void name_by_number(const char *root, const char *vendor, const char *device,
                           struct gpu *gpu)
{
    static const char *const makers[][2] = {
        {"1002", "AMD "}, {"10de", "NVIDIA "}, {"8086", "Intel "}};
    char *list = read_id_list(root, "hwdata/pci.ids");
    char start[32], name[sizeof gpu->name];

    if (list == NULL)
        list = read_id_list(root, "misc/pci.ids");
    text_format(start, sizeof start, "%s  ", vendor);

    const char *devices = find_entry(list, start, false);
    text_format(start, sizeof start, "\t%s  ", device);

    const char *listed = devices != NULL ? find_entry(strchr(devices, '\n'), start, true) : NULL;
    if (listed != NULL)
        text_clean(name, sizeof name, line_at(listed));
    else
        text_format(name, sizeof name, "PCI device %s:%s", vendor, device);
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (span_equals_ignoring_case(span_of(vendor), makers[i][0]))
            text_format(gpu->name, sizeof gpu->name, "%s", makers[i][1]);
    text_append(gpu->name, sizeof gpu->name, "%s", name);
    free(list);
}

static void describe_device(const char *root, const char *folder, const char *driver,
                            struct gpu *gpu)
{
    char id[16];

    read_line(folder, "uevent", "PCI_ID=", id, sizeof id);
    text_format(gpu->driver, sizeof gpu->driver, "%s (kernel module)", driver);
    if (strlen(id) != strlen("1002:73BF")) {
        read_line(folder, "uevent", "OF_COMPATIBLE_0=", gpu->name, sizeof gpu->name);
        if (gpu->name[0] == '\0')
            text_format(gpu->name, sizeof gpu->name, "%s", driver);
        return;
    }

    const char *device = id + strlen("1002:");
    id[strlen("1002")] = '\0';
    if (strcmp(driver, "amdgpu") == 0)
        name_by_revision(root, folder, device, gpu);
    if (gpu->name[0] == '\0')
        name_by_number(root, id, device, gpu);
}

/* NVIDIA's own driver has render nodes only with nvidia-drm. These are its Vulkan driver's names.
 */
static void add_nvidia_cards(const char *root, struct gpus *gpus)
{
    struct strings cards = {0};
    char folder[PATH_SIZE], version[32];

    text_format(folder, sizeof folder, "%s/sys/module/nvidia", root);
    read_line(folder, "version", "", version, sizeof version);
    text_format(folder, sizeof folder, "%s/proc/driver/nvidia/gpus", root);
    directory_list(folder, &cards);
    for (size_t i = 0; i < cards.count && gpus->count < GPUS_MAX; i++) {
        struct gpu *gpu = &gpus->items[gpus->count++];

        read_line(cards.items[i], "information", "Model:", gpu->name, sizeof gpu->name);
        if (gpu->name[0] == '\0' || strcmp(gpu->name, "Unknown") == 0)
            text_format(gpu->name, sizeof gpu->name, "NVIDIA");
        text_format(gpu->driver, sizeof gpu->driver, "NVIDIA%s%s", version[0] != '\0' ? " " : "",
                    version);
    }
    strings_free(&cards);
}

/* A device that can only show a picture has no render node. */
struct gpus machine_find_gpus(const char *root)
{
    struct gpus gpus = {0};
    struct strings nodes = {0};
    char folder[PATH_SIZE], driver[64];

    add_nvidia_cards(root, &gpus);

    const bool has_nvidia = gpus.count > 0;
    text_format(folder, sizeof folder, "%s/sys/class/drm", root);
    directory_list(folder, &nodes);
    for (size_t i = 0; i < nodes.count && gpus.count < GPUS_MAX; i++) {
        if (!span_starts_with(span_of(text_base_name(nodes.items[i])), "renderD"))
            continue;
        text_join_path(folder, sizeof folder, nodes.items[i], "device");
        read_line(folder, "uevent", "DRIVER=", driver, sizeof driver);
        if (driver[0] != '\0' && !(has_nvidia && strcmp(driver, "nvidia") == 0))
            describe_device(root, folder, driver, &gpus.items[gpus.count++]);
    }
    strings_free(&nodes);
    return gpus;
}

static void add_note(struct metadata *notes, const char *key, const char *text)
{
    if (text[0] != '\0')
        metadata_set(notes, &(struct log_event){.key = key, .text = text, .origin = ORIGIN_ANY});
}

void machine_note_gpus(struct metadata *notes, const struct gpus *gpus, bool draws_in_software)
{
    char names[NOTE_TEXT_SIZE] = "";

    if (gpus->count == 1 && !draws_in_software) {
        add_note(notes, "GPU", gpus->items[0].name);
        add_note(notes, "Driver", gpus->items[0].driver);
        return;
    }
    for (const struct gpu *gpu = gpus->items; gpu < gpus->items + gpus->count; gpu++)
        text_append(names, sizeof names, "%s%s%s%s", gpu > gpus->items ? "; " : "", gpu->name,
                    gpu->driver[0] != '\0' ? " with " : "", gpu->driver);
    add_note(notes, INSTALLED_GPUS_NOTE, names);
}

/* In the environment, or as a word of the command, as after "env". */
static bool asks_for_software(char *const *command)
{
    static const char *const settings[][2] = {
        {"LIBGL_ALWAYS_SOFTWARE", "1"}, {"LIBGL_ALWAYS_SOFTWARE", "true"},
        {"GALLIUM_DRIVER", "pipe"},     {"VK_ICD_FILENAMES", "lvp"},
        {"VK_DRIVER_FILES", "lvp"},     {"VK_LOADER_DRIVERS_SELECT", "lvp"}};

    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (span_contains(span_of(system_variable(settings[i][0])), settings[i][1]))
            return true;
        for (char *const *word = command; *word != NULL; word++)
            if (span_contains(span_of(*word), settings[i][0]) &&
                span_contains(span_of(*word), settings[i][1]))
                return true;
    }
    return false;
}

struct metadata machine_notes(char *const *command)
{
    const struct gpus gpus = proc_exists() ? machine_find_gpus("") : system_gpus();
    struct metadata notes = {0};
    char text[NOTE_TEXT_SIZE];

    system_cpu(text, sizeof text);
    add_note(&notes, "CPU", text);
    machine_note_gpus(&notes, &gpus, asks_for_software(command));
    system_kernel(text, sizeof text);
    add_note(&notes, "Kernel", text);
    return notes;
}
