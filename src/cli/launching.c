#include "cli/launching.h"

#include <errno.h>
#include <string.h>

#include "cli/option_values.h"
#include "history/launches.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/system.h"
#include "session/capture_input.h"
#include "session/console.h"
#include "session/launch_input.h"
#include "session/session.h"
#include "sources/journal.h"
#include "sources/launch_folder.h"

#define NAME_WITHOUT_GAME "desktop"

const struct option options_launching[] = {
    {.name = "keep",
     .value = "SIZE",
     .example = "500M",
     .help = "how much past launches may hold (1G)",
     .parse = parse_bytes,
     .offset = COMMON(keep_bytes),
     .role = ROLE_PREFERENCE},
    {0},
};

const struct option options_presentmon[] = {
    {.name = "presentmon",
     .value = "FILE",
     .example = "PresentMon-2.5.1-x64.exe",
     .help = "on Windows, PresentMon's console program",
     .parse = parse_text,
     .offset = COMMON(presentmon_path),
     .role = ROLE_PREFERENCE,
     .is_path = true},
    {0},
};

void launching_append_quoted(char *out, size_t size, const char *word)
{
    const bool is_plain = word[0] != '\0' && strpbrk(word, " \t\n'\"\\$`&|;<>()*?[]#~!") == NULL;

    text_append(out, size, "%s", is_plain ? "" : "'");
    for (size_t length; *word != '\0'; word += length) {
        length = MAX(strcspn(word, "'"), 1);
        text_append(out, size, "%s%.*s", *word == '\'' ? "'\\'" : "", (int)length, word);
    }
    text_append(out, size, "%s", is_plain ? "" : "'");
}

/* Steam puts its own wrappers first; the game is the last program that is named. */
const char *launching_game(const struct common_options *common)
{
    const char *name = common->operands[0];

    if (common->bench_game != NULL)
        return common->bench_game;
    for (size_t i = 1; i < common->operand_count; i++)
        if (span_ends_with(span_of(common->operands[i]), ".exe") ||
            (strcmp(common->operands[i - 1], "--") == 0 && !span_ends_with(span_of(name), ".exe")))
            name = common->operands[i];
    return name;
}

/* A line that could not be read may have asked to keep more, and a bench has no --keep. */
void launching_prune(const struct common_options *common, const char *log_dir)
{
    if (!common->config_has_mistakes && common->bench_game == NULL)
        launches_prune(log_dir, common->keep_bytes);
}

bool launching_add_folder(const struct common_options *common, const char *log_dir,
                          char folder[PATH_SIZE], struct error *error)
{
    char game[PATH_SIZE];

    text_format(game, sizeof game, "%s",
                common->operand_count > 0 ? launching_game(common) : NAME_WITHOUT_GAME);
    system_take_path(game);
    launching_prune(common, log_dir);
    return log_dir_add_run(log_dir, text_base_name(game), launches_next_date(log_dir), folder,
                           error);
}

static void add_note(struct metadata *notes, const char *key, const char *text)
{
    char clean[NOTE_TEXT_SIZE];

    text_clean(clean, sizeof clean, span_of(text));
    if (clean[0] != '\0')
        metadata_set(notes, &(struct log_event){.key = key, .text = clean, .origin = ORIGIN_ANY});
}

/* A note of the user's takes the place of one with the same key. */
struct metadata launching_begin_journal(const struct common_options *common, const char *folder,
                                        const char *logger)
{
    char command[PATH_SIZE] = "", date[32] = "";
    const struct metadata *users = &common->session.notes;
    struct metadata notes = {0};

    clock_write_now(date, sizeof date);
    for (size_t i = 0; i < common->operand_count; i++) {
        text_append(command, sizeof command, "%s", i > 0 ? " " : "");
        launching_append_quoted(command, sizeof command, common->operands[i]);
    }
    add_note(&notes, "Date", date);
    add_note(&notes, "Command", command);
    add_note(&notes, "Logger", logger);
    for (size_t i = 0; i < users->count; i++)
        add_note(&notes, users->items[i].key, users->items[i].text);
    if (!journal_begin(folder, &notes))
        complain("%s: the launch's notes cannot be kept: %s", folder, strerror(errno));
    return notes;
}

static struct input presentmon_input(const struct common_options *common,
                                     const struct presentmon_install *install, const char *folder,
                                     const struct metadata *notes)
{
    if (common->operand_count == 0)
        return input_of_capture(
            (struct capture_plan){.install = install, .folder = folder, .notes = notes});
    return input_of_launch((struct launch_plan){
        .arguments = common->operands,
        .folder = folder,
        .notes = notes,
        .advice = "that it does not start again through Steam or another store; for such a game, "
                  "run \"frametail\" alone, and start the game as usual",
        .presentmon = install});
}

enum status launching_with_presentmon(const struct common_options *common)
{
    char executable[PATH_SIZE], log_dir[PATH_SIZE], folder[PATH_SIZE], logger[64];
    struct presentmon_install install;
    struct error error;

    log_dir_path(log_dir);
    if ((common->operand_count > 0 && !game_find(common->operands[0], executable, &error)) ||
        !presentmon_find(&install, common->presentmon_path, &error) ||
        !log_dir_make(log_dir, &error) || !launching_add_folder(common, log_dir, folder, &error))
        return complain_unusable(&error);
    text_format(logger, sizeof logger, "PresentMon %s", install.version);

    struct metadata notes = launching_begin_journal(common, folder, logger);
    const enum status status =
        session_run(&common->session, presentmon_input(common, &install, folder, &notes));
    metadata_free(&notes);
    if (common->operand_count == 0 && launch_folder_bytes(folder) == 0)
        launches_remove(folder);
    launching_prune(common, log_dir);
    return status;
}
