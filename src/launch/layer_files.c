#include "launch/layer_files.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

#include "layer/log_format.h"
#include "os/directory.h"
#include "os/file.h"

#define MANIFEST_FOLDER "vulkan/implicit_layer.d"
/* Steam's container takes no later format. */
#define MANIFEST_FORMAT "1.1.2"
/* Some loaders leave out a layer whose Vulkan version is lower than the game's. */
#define VULKAN_VERSION "1.4.0"
/* For the names under the data folder, and a draft's ending. */
#define ROOM_FOR_NAMES 100

static const struct library {
    unsigned flag;
    const struct span *bytes;
    const char *file_name, *manifest_name, *layer_name;
} libraries[] = {
    {LAYER_FOR_64_BITS, &layer_library_for_64_bits, "libframetail-layer-64.so", "frametail-64.json",
     "VK_LAYER_FRAMETAIL_timing_64"},
    {LAYER_FOR_32_BITS, &layer_library_for_32_bits, "libframetail-layer-32.so", "frametail-32.json",
     "VK_LAYER_FRAMETAIL_timing_32"},
};

unsigned layer_files_embedded(void)
{
    unsigned flags = 0;

    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (libraries[i].bytes->length > 0)
            flags |= libraries[i].flag;
    }
    return flags;
}

static bool file_holds(const char *path, struct span bytes)
{
    const int fd = file_is(path, FILE_REGULAR) ? file_open(path) : -1;

    if (fd < 0)
        return false;

    char *found = memory_new(bytes.length + 1, 1);
    const bool is_equal = file_read_at(fd, found, bytes.length + 1, 0) == (int64_t)bytes.length &&
                          memcmp(found, bytes.text, bytes.length) == 0;
    free(found);
    file_close(fd);
    return is_equal;
}

static bool put_file(const char *path, struct span bytes, struct error *error)
{
    return file_holds(path, bytes) || file_replace(path, bytes.text, bytes.length) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

/* The caller frees it. NULL if the path is not UTF-8. */
static char *manifest_of(const struct library *library, const char *library_path)
{
    json_t *manifest = json_pack(
        "{s:s, s:{s:s, s:s, s:s, s:s, s:s, s:s, s:{s:s}, s:{s:s}}}", "file_format_version",
        MANIFEST_FORMAT, "layer", "name", library->layer_name, "type", "GLOBAL", "library_path",
        library_path, "api_version", VULKAN_VERSION, "implementation_version", "1", "description",
        "frametail: logs frame times and pipeline creation", "enable_environment",
        LAYER_ENABLE_VARIABLE, "1", "disable_environment", LAYER_DISABLE_VARIABLE, "1");
    char *text = manifest != NULL ? json_dumps(manifest, JSON_INDENT(2)) : NULL;

    json_decref(manifest);
    return text;
}

/* The library comes first, so that no manifest names one that is missing. */
static bool put_library(const struct library *library, const char *data_folder, struct error *error)
{
    char library_path[PATH_SIZE], manifest_path[PATH_SIZE];

    text_join_path(library_path, sizeof library_path, data_folder, library->file_name);
    text_format(manifest_path, sizeof manifest_path, "%s/" MANIFEST_FOLDER "/%s", data_folder,
                library->manifest_name);

    char *manifest = manifest_of(library, library_path);
    if (manifest == NULL)
        return error_set(error, "%s: Vulkan cannot load a layer from a path that is not UTF-8",
                         data_folder);

    const bool is_written = put_file(library_path, *library->bytes, error) &&
                            put_file(manifest_path, span_of(manifest), error);
    free(manifest);
    return is_written;
}

static bool make_folders(const char *data_folder, struct error *error)
{
    char path[PATH_SIZE];

    text_format(path, sizeof path, "%s/" MANIFEST_FOLDER "/", data_folder);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!directory_make(path) && errno != EEXIST)
            return error_set(error, "%s: cannot make this folder: %s", path, strerror(errno));
        *slash = '/';
    }
    return true;
}

bool layer_files_write(const char *state_folder, char data_folder[PATH_SIZE], struct error *error)
{
    uint64_t digest = 0;

    if (layer_files_embedded() == 0)
        return error_set(error, "this frametail was built without its Vulkan layer");
    if (state_folder[0] != '/' || strchr(state_folder, ':') != NULL)
        return error_set(
            error, "%s: Vulkan finds a layer only by a path that starts with / and has no colon",
            state_folder);
    if (strlen(state_folder) + ROOM_FOR_NAMES > PATH_SIZE)
        return error_set(error, "the state folder's path is too long for the Vulkan layer's files");
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        digest = span_hash(*libraries[i].bytes, digest);
    text_format(data_folder, PATH_SIZE, "%s/layer/%016" PRIx64, state_folder, digest);
    if (!make_folders(data_folder, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (libraries[i].bytes->length > 0 && !put_library(&libraries[i], data_folder, error))
            return false;
    }
    return true;
}
