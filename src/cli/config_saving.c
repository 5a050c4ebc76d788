#include "cli/config_saving.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/config.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/decode/encoding.h"
#include "tui/panes/table.h"

#define VIEW_SETTINGS 9

struct view_setting {
    const char *name;
    struct short_text value;
    bool is_default; /* so it needs no line */
    bool is_written;
};

static struct view_setting setting_of(const char *name, const char *value, const char *usual)
{
    return (struct view_setting){name, format_short("%s", value), strcmp(value, usual) == 0, false};
}

/* No line has it, and it needs none. */
static const struct view_setting no_setting = {.name = "", .is_default = true};

/* A default that stood in for the file's value must not replace that. */
static struct view_setting figure_setting_of(const struct saved_view *view, const char *name,
                                             const char *value, const char *usual)
{
    const struct view_setting setting = setting_of(name, value, usual);

    return view->is_scripted && setting.is_default ? no_setting : setting;
}

static struct short_text name_window(int64_t window_ns)
{
    if (window_ns % (60 * NS_PER_S) == 0)
        return format_short("%gm", ns_to_s(window_ns) / 60);
    return format_short("%gs", ns_to_s(window_ns));
}

static struct sentence name_hidden(unsigned hidden)
{
    struct sentence names = {""};

    for (size_t i = 0; i < pane_count; i++)
        if ((hidden & pane_bit(&panes[i])) != 0)
            SAY(names, "%s%s", names.text[0] != '\0' ? ", " : "", panes[i].name);
    return hidden != 0 ? names : (struct sentence){"none"};
}

static const char *yes_or_no(bool is_so)
{
    return is_so ? "yes" : "no";
}

static void list_settings(const struct saved_view *view, struct view_setting out[VIEW_SETTINGS])
{
    const struct view_options *options = &view->options;
    const struct view_setting settings[VIEW_SETTINGS] = {
        figure_setting_of(view, "window", name_window(view->window_ns).text,
                          name_window(common_defaults.session.log.measure.window_ns).text),
        figure_setting_of(view, "lows", low_kind_names[view->lows],
                          low_kind_names[common_defaults.session.log.display.lows]),
        setting_of("graph", graph_unit_names[options->graph_unit], graph_unit_names[GRAPH_MS]),
        setting_of("pane", options->alone != NULL ? options->alone->name : ALL_PANES, ALL_PANES),
        setting_of("hide", name_hidden(options->hidden_panes).text, "none"),
        setting_of("mouse", yes_or_no(!options->ignores_mouse), "yes"),
        setting_of("low-bandwidth", yes_or_no(options->low_bandwidth), "no"),
        setting_of("bell", yes_or_no(options->rings_bell), "no"),
        options->glyphs != GLYPHS_AUTOMATIC
            ? setting_of("glyphs", glyphs_names[options->glyphs], "")
            : no_setting,
    };

    memcpy(out, settings, sizeof settings);
}

/* The line has no ending. */
static void write_line(FILE *out, struct span line, struct view_setting *settings)
{
    struct config_setting found;
    struct error error;

    if (config_split_line(span_trim(line), &found, &error) && found.name[0] != '\0') {
        const char *name = found.name + (span_starts_with(span_of(found.name), "no-") ? 3 : 0);

        for (struct view_setting *each = settings; each < settings + VIEW_SETTINGS; each++) {
            if (each->name[0] == '\0' || strcmp(each->name, name) != 0)
                continue;
            each->is_written = true;
            if (name == found.name && strcmp(found.value, each->value.text) == 0)
                break;
            fprintf(out, "%s = %s%s", name, each->value.text, found.comment.length > 0 ? "  " : "");
            line = found.comment;
        }
    }
    fwrite(line.text, 1, line.length, out);
}

void config_write_with_view(FILE *out, struct span text, const struct saved_view *view)
{
    const char *ending = span_contains(text, "\r\n") ? "\r\n" : "\n";
    struct view_setting settings[VIEW_SETTINGS];
    bool is_in_line = false;

    list_settings(view, settings);
    while (text.length > 0) {
        size_t length = 0;

        while (length < text.length && text.text[length] != '\n' && text.text[length] != '\r')
            length++;
        write_line(out, (struct span){text.text, length}, settings);
        is_in_line = length == text.length;
        if (!is_in_line)
            fputc(text.text[length++], out);
        text = span_after(text, length);
    }
    for (const struct view_setting *each = settings; each < settings + VIEW_SETTINGS; each++) {
        if (each->is_written || each->is_default)
            continue;
        fprintf(out, "%s%s = %s%s", is_in_line ? ending : "", each->name, each->value.text, ending);
        is_in_line = false;
    }
}

struct saving {
    const struct saved_view *view;
    char text[2 * CONFIG_MAX_BYTES]; /* in UTF-8, which takes up to half as much again as UTF-16 */
    size_t length;
};

static void take_text(void *context, struct span text)
{
    struct saving *saving = context;

    ASSERT(text.length <= sizeof saving->text - saving->length);
    memcpy(saving->text + saving->length, text.text, text.length);
    saving->length += text.length;
}

static bool read_old_text(const char *path, struct saving *saving, struct error *error)
{
    struct encoding encoding = {.deliver = take_text, .context = saving};
    struct file_status status;

    if (!file_status_of(path, &status))
        return errno == ENOENT || error_set(error, "%s: %s", path, strerror(errno));
    if (status.kind != FILE_REGULAR || status.size_bytes > CONFIG_MAX_BYTES)
        return error_set(error, "%s: not a file of preferences", path);

    char *bytes = memory_new(CONFIG_MAX_BYTES, 1);
    const int fd = file_open(path);
    const int64_t got = fd >= 0 ? file_read_at(fd, bytes, CONFIG_MAX_BYTES, 0) : FILE_FAILED;

    if (got < 0)
        encoding.failure = strerror(errno);
    else
        encoding_feed(&encoding, (struct span){bytes, (size_t)got});
    encoding_finish(&encoding);
    file_close(fd);
    free(bytes);
    return encoding.failure == NULL || error_set(error, "%s: %s", path, encoding.failure);
}

static void print_file(void *context, FILE *out)
{
    const struct saving *saving = context;

    config_write_with_view(out, (struct span){saving->text, saving->length}, saving->view);
}

bool config_save_view(const struct saved_view *view, char path[PATH_SIZE], struct error *error)
{
    struct saving *saving = memory_new(1, sizeof *saving);
    char folder[PATH_SIZE];

    config_find_path(path);
    text_format(folder, sizeof folder, "%.*s", (int)(text_base_name(path) - path - 1), path);
    directory_make(folder);
    saving->view = view;

    const bool is_saved =
        read_old_text(path, saving, error) && file_export(path, true, print_file, saving, error);
    free(saving);
    return is_saved;
}
