#include "cli/config.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "os/system.h"
#include "sources/decode/encoding.h"
#include "sources/decode/lines.h"

#define MISTAKES_LISTED 5
#define PIPE_WAIT_MS 1000

struct reading {
    struct config *config;
    struct invocation *invocation;
    struct lines lines;
    size_t mistakes;
};

/* How many bytes come before the first that is in the set. */
static size_t length_before(struct span span, const char *set)
{
    size_t length = 0;

    while (length < span.length && strchr(set, span.text[length]) == NULL)
        length++;
    return length;
}

static bool starts_comment(struct span text)
{
    return span_starts_with(text, "#") || span_starts_with(text, ";");
}

/* The value in the rest of a line, without its quotes or a comment after it. */
static bool find_value(struct span rest, struct span *value, struct span *comment,
                       struct error *error)
{
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    size_t end = 0;

    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (!span_starts_with(rest, quotes[i][0]))
            continue;
        rest = span_after(rest, strlen(quotes[i][0]));
        while (end < rest.length && !span_starts_with(span_after(rest, end), quotes[i][1]))
            end++;
        if (end == rest.length)
            return error_set(error, "the quote is not closed");
        *value = (struct span){rest.text, end};
        *comment = span_trim(span_after(rest, end + strlen(quotes[i][1])));
        return comment->length == 0 || starts_comment(*comment) ||
               error_set(error, "there is more after the closing quote");
    }
    while (end < rest.length &&
           !(starts_comment(span_after(rest, end)) &&
             (end == 0 || rest.text[end - 1] == ' ' || rest.text[end - 1] == '\t')))
        end++;
    *value = span_trim((struct span){rest.text, end});
    *comment = span_after(rest, end);
    return true;
}

bool config_split_line(struct span line, struct config_setting *setting, struct error *error)
{
    struct span value = {"", 0};

    *setting = (struct config_setting){.comment = value};
    if (starts_comment(line))
        return true;
    if (span_starts_with(line, "["))
        return error_set(error, "the file has no sections; write one option a line");
    if (span_starts_with(line, "--"))
        line = span_after(line, 2);

    const size_t name_length = length_before(line, "=: \t");
    struct span rest = span_trim(span_after(line, name_length));

    text_clean(setting->name, sizeof setting->name,
               span_trim((struct span){line.text, name_length}));
    for (char *c = setting->name; *c != '\0'; c++)
        *c = (char)(*c == '_' ? '-' : to_lower(*c));

    const bool has_sign = span_starts_with(rest, "=") || span_starts_with(rest, ":");
    if (!find_value(span_trim(span_after(rest, has_sign)), &value, &setting->comment, error))
        return false;
    if (has_sign && value.length == 0)
        return error_set(error, "%s: the value is missing", setting->name);

    /* No shell has been here to do this. */
    char start[3], home[PATH_SIZE] = "";
    text_format(start, sizeof start, "%.*s", (int)MIN(value.length, 2), value.text);
    system_take_path(start);
    if (strcmp(start, "~") == 0 || strcmp(start, "~/") == 0) {
        if (!system_user_folder(USER_HOME, home))
            return error_set(error, "%s: \"~\" needs %s to be set to a full path", setting->name,
                             system_user_folder_variable(USER_HOME));
        value = span_after(value, 1);
    }
    text_format(setting->value, sizeof setting->value, "%s%.*s", home, (int)value.length,
                value.text);
    return strlen(home) + value.length < sizeof setting->value ||
           error_set(error, "%s: the value is too long", setting->name);
}

static const char *what_it_is(const struct option *option)
{
    if (option->role == ROLE_REQUIREMENT)
        return "a requirement";
    return option->is_path ? "the name of a file for one run" : "not a preference";
}

/* The preference of this name, whichever command has it. */
static const struct option *find_preference(const struct config *config, const char *name,
                                            struct error *error)
{
    const struct option *other = NULL;

    for (const struct command *const *command = config->commands; *command != NULL; command++) {
        const struct option *option = option_named(*command, span_of(name), NULL);

        if (option != NULL && option_is_preference(option))
            return option;
        other = option != NULL ? option : other;
    }
    if (other == NULL)
        error_set(error, "there is no option \"%s\"; frametail-config(5) lists the preferences",
                  name);
    else
        error_set(error, "%s is %s, so it can only be given on the command line", name,
                  what_it_is(other));
    return NULL;
}

static bool set_flag(const struct argument *argument, struct error *error)
{
    static const char *const answers[][2] = {
        {"no", "yes"}, {"off", "on"}, {"false", "true"}, {"0", "1"}};
    const struct span text = span_of(argument->text[0] != '\0' ? argument->text : "yes");
    bool *flag = argument->target;

    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        if (span_equals_ignoring_case(text, answers[i][0]) ||
            span_equals_ignoring_case(text, answers[i][1])) {
            const bool is_set = argument->option->parse(argument, error);

            *flag ^= span_equals_ignoring_case(text, answers[i][0]);
            return is_set;
        }
    }
    return error_set(error, "give yes or no");
}

static bool set_value(const struct argument *argument, struct error *error)
{
    const struct option *option = argument->option;
    struct error cause = {"the value is missing"};
    char shown[80];

    text_clean(shown, sizeof shown, span_of(argument->text));
    if (!option_takes_value(option))
        return set_flag(argument, &cause) ||
               error_set(error, "%s = %s: %s", option->name, shown, cause.message);
    if (argument->text[0] != '\0' && option->parse(argument, &cause))
        return true;
    if (option->example == NULL)
        return error_set(error, "%s = %s: %s; give one of %s", option->name, shown, cause.message,
                         option_value_name(option, "|").text);
    return error_set(error, "%s = %s: %s; for example, %s = %s", option->name, shown, cause.message,
                     option->name, option->example);
}

static bool takes_effect(const struct invocation *invocation, const struct option *option)
{
    return option->role == ROLE_PREFERENCE ||
           (option->role == ROLE_FIGURE_PREFERENCE && !invocation->is_scripted);
}

static bool apply_line(const struct config *config, struct span line, struct invocation *invocation,
                       struct error *error)
{
    struct config_setting setting;
    max_align_t trial = {0};
    bool is_own = false;

    if (!config_split_line(line, &setting, error))
        return false;

    /* It is tried first, so that every command finds the same mistakes, and none leaves a trace. */
    const struct option *option = find_preference(config, setting.name, error);
    if (option == NULL || !set_value(&(struct argument){option, setting.value, &trial, 0}, error))
        return false;
    option = option_named(invocation->command, span_of(setting.name), &is_own);
    if (option == NULL || !takes_effect(invocation, option))
        return true;

    void *target = invocation_target(invocation, option, is_own);
    if (invocation_has_set(invocation, target))
        return true;
    if (option->is_path)
        system_take_path(setting.value);
    strings_add(&invocation->texts, setting.value);
    return set_value(
        &(struct argument){option, invocation->texts.items[invocation->texts.count - 1], target, 0},
        error);
}

static void take_line(void *context, enum line_kind kind, struct span line)
{
    struct reading *reading = context;
    struct config *config = reading->config;
    struct error cause = {"this is not text"};

    line = span_trim(line);
    if (kind == LINE_WHOLE && (line.length == 0 || starts_comment(line) ||
                               apply_line(config, line, reading->invocation, &cause)))
        return;
    if (reading->mistakes++ < MISTAKES_LISTED)
        messages_add(&config->mistakes, "config", "%s:%" PRIu64 ": %s", config->path,
                     reading->lines.ended + 1, cause.message);
}

static void take_text(void *lines, struct span text)
{
    lines_feed(lines, text);
}

void config_apply(struct config *config, struct span bytes, struct invocation *invocation)
{
    if (bytes.length > CONFIG_MAX_BYTES) {
        messages_add(&config->mistakes, "config", "%s: over %d KiB, too long for preferences",
                     config->path, CONFIG_MAX_BYTES / 1024);
        return;
    }

    struct reading reading = {config, invocation, {.deliver = take_line, .context = &reading}, 0};
    struct encoding encoding = {.deliver = take_text, .context = &reading.lines};

    encoding_feed(&encoding, bytes);
    encoding_finish(&encoding);
    lines_flush(&reading.lines);
    lines_free(&reading.lines);
    if (encoding.failure != NULL)
        messages_add(&config->mistakes, "config", "%s: %s", config->path, encoding.failure);
    if (reading.mistakes > MISTAKES_LISTED)
        messages_add(&config->mistakes, "config", "%s: and %zu more", config->path,
                     reading.mistakes - MISTAKES_LISTED);
}

static void note_unreadable(struct config *config)
{
    messages_add(&config->mistakes, "config", "%s: cannot be read: %s", config->path,
                 strerror(errno));
}

void config_find_path(char path[PATH_SIZE])
{
    char folder[PATH_SIZE];

    system_user_folder(USER_SETTINGS, folder);
    text_join_path(path, PATH_SIZE, folder, "frametail/config");
}

void config_load(struct config *config, struct invocation *invocation)
{
    struct file_status status;

    config_find_path(config->path);
    if (!file_status_of(config->path, &status))
        return;

    const int fd = file_open(config->path);
    if (fd < 0) {
        note_unreadable(config);
        return;
    }

    char *bytes = memory_new(CONFIG_MAX_BYTES + 1, 1);
    size_t length = 0;
    int64_t count = 0;

    while (length <= CONFIG_MAX_BYTES &&
           (count = file_read(fd, bytes + length, CONFIG_MAX_BYTES + 1 - length, PIPE_WAIT_MS)) > 0)
        length += (size_t)count;
    if (count == FILE_NOT_READY)
        errno = EAGAIN;
    if (count < 0)
        note_unreadable(config);
    else
        config_apply(config, (struct span){bytes, length}, invocation);
    file_close(fd);
    free(bytes);
}

bool config_mistakes_stop(const struct invocation *invocation)
{
    const struct option *option = NULL;

    if (invocation->is_scripted || invocation->command->survives_config_mistakes)
        return false;
    for (size_t i = 0; (option = command_option(invocation->command, i, NULL)) != NULL; i++)
        if (option_is_preference(option))
            return true;
    return false;
}
