#include "output/run/labels.h"

#include <string.h>

#include "base/text.h"

#define SHORT_ENOUGH 28

struct path_part {
    char text[PATH_SIZE];
};

static struct path_part part_between(const char *from, const char *end)
{
    struct path_part part;

    text_format(part.text, sizeof part.text, "%.*s", (int)(end - from), from);
    return part;
}

static struct path_part folder_of(const char *path)
{
    return part_between(path, text_base_name(path));
}

static bool is_in_all(const char *name, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strstr(paths->items[i], name) == NULL)
            return false;
    return true;
}

struct log_labels log_labels_of(const struct strings *paths)
{
    const char *first = paths->count > 0 ? paths->items[0] : "";
    struct log_labels labels = {.shared_length = strlen(first)};
    struct text_index folders = {0};

    for (size_t i = 0; i < paths->count; i++) {
        const struct path_part folder = folder_of(paths->items[i]);

        while (strncmp(paths->items[i], first, labels.shared_length) != 0)
            labels.shared_length--;
        text_index_add(text_index_has(&folders, folder.text) ? &labels.crowded_folders : &folders,
                       folder.text);
    }
    text_index_free(&folders);
    for (const char *slash = strchr(first, '/'), *next;
         slash != NULL && (next = strchr(slash + 1, '/')) != NULL; slash = next)
        if (is_in_all(part_between(slash, next + 1).text, paths))
            text_index_add(&labels.names_in_all, part_between(slash, next + 1).text);
    return labels;
}

/* How much of the start all paths share, up to and with one of these characters. */
static size_t shared_start(const char *path, const struct log_labels *labels,
                           const char *separators)
{
    size_t length = labels->shared_length;

    while (length > 0 && (strchr(separators, path[length - 1]) == NULL || path[length] == '\0'))
        length--;
    return length;
}

void log_label(char *out, size_t size, const char *path, const struct log_labels *labels)
{
    const char *rest = path + shared_start(path, labels, "/");
    char label[PATH_SIZE] = "";

    /* A path from the root keeps its slash, by which a page knows it for one. */
    if (rest == path + 1 && path[0] == '/' && size > 1) {
        *out++ = '/';
        size--;
    }
    if (strlen(rest) <= SHORT_ENOUGH) {
        text_clean(out, size, span_of(strcmp(path, "-") == 0 ? "standard input" : rest));
        return;
    }
    for (const char *slash; (slash = strchr(rest, '/')) != NULL; rest = slash + 1)
        if (label[0] == '\0' ||
            !text_index_has(&labels->names_in_all, part_between(rest - 1, slash + 1).text))
            text_append(label, sizeof label, "%.*s/", (int)(slash - rest), rest);
    if (label[0] != '\0' && !text_index_has(&labels->crowded_folders, folder_of(path).text))
        label[strlen(label) - 1] = '\0';
    else if (label[0] != '\0')
        text_append(label, sizeof label, "%s", rest);
    else
        text_append(label, sizeof label, "%s", MAX(rest, path + shared_start(path, labels, "/_")));
    text_clean(out, size, span_of(label));
}

void log_labels_free(struct log_labels *labels)
{
    text_index_free(&labels->names_in_all);
    text_index_free(&labels->crowded_folders);
}
