#include "output/run/log_label.h"

#include <string.h>

#include "base/text.h"

#define SHORT_ENOUGH 28

/* How much of the start all paths share, up to and with one of these characters. */
static size_t shared_start(const char *path, const struct strings *all, const char *separators)
{
    size_t length = strlen(path);

    for (size_t i = 0; i < all->count; i++)
        while (length > 0 && (strchr(separators, path[length - 1]) == NULL ||
                              path[length] == '\0' || strncmp(all->items[i], path, length) != 0))
            length--;
    return length;
}

static bool is_alone_in_its_folder(const char *path, const struct strings *all)
{
    const size_t length = (size_t)(text_base_name(path) - path);
    size_t count = 0;

    for (size_t i = 0; i < all->count; i++)
        count += text_base_name(all->items[i]) == all->items[i] + length &&
                 strncmp(all->items[i], path, length) == 0;
    return count == 1;
}

/* Whether every path has a folder of this name, which has its slashes on both sides. */
static bool is_in_all(struct span name, const struct strings *all)
{
    char wanted[PATH_SIZE];

    text_format(wanted, sizeof wanted, "%.*s", (int)name.length, name.text);
    for (size_t i = 0; i < all->count; i++)
        if (strstr(all->items[i], wanted) == NULL)
            return false;
    return true;
}

void log_label(char *out, size_t size, const char *path, const struct strings *all)
{
    const char *rest = path + shared_start(path, all, "/");
    char label[PATH_SIZE] = "";

    if (strlen(rest) <= SHORT_ENOUGH) {
        text_clean(out, size, span_of(strcmp(path, "-") == 0 ? "standard input" : rest));
        return;
    }
    for (const char *slash; (slash = strchr(rest, '/')) != NULL; rest = slash + 1)
        if (label[0] == '\0' ||
            !is_in_all((struct span){rest - 1, (size_t)(slash - rest) + 2}, all))
            text_append(label, sizeof label, "%.*s/", (int)(slash - rest), rest);
    if (label[0] != '\0' && is_alone_in_its_folder(path, all))
        label[strlen(label) - 1] = '\0';
    else
        text_append(label, sizeof label, "%s",
                    label[0] != '\0' ? rest : MAX(rest, path + shared_start(path, all, "/_")));
    text_clean(out, size, span_of(label));
}
