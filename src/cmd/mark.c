/* frametail mark: begin a section in the game that is being logged. */
#include "cmd/commands.h"
#include "launch/log_dir.h"
#include "sources/decode/scenes.h"
#include "sources/mark_mailbox.h"

static enum status run(const struct common_options *common, void *own)
{
    char words[4 * SECTION_NAME_SIZE] = "", name[SECTION_NAME_SIZE];
    char folder[PATH_SIZE], game[NAME_SIZE];
    struct error error;

    (void)own;
    for (size_t i = 0; i < common->operand_count; i++)
        text_append(words, sizeof words, "%s ", common->operands[i]);
    scene_name(name, "mark", span_of(words));
    if (!log_dir_state_folder(folder, &error) || !log_dir_make(folder, &error) ||
        !mark_mailbox_ask(folder, name, game, &error))
        return complain_unusable(&error);
    printf("Marked %s%s%s\n", game, name[0] != '\0' ? ": " : "", name);
    return STATUS_OK;
}

const struct command command_mark = {
    .name = "mark",
    .synopsis = "[NAME]",
    .summary = "begin a section in the game that is being logged",
    .examples = "  frametail mark \"shadows off\"\n",
    .operands_are = OPERANDS_SHELL_COMMANDS, /* they are taken as they are typed */
    .run = run,
};
