#include "core/cause/cause.h"

#include <string.h>

#include "base/text.h"

/* Being busy at the same time is no proof, so the phrases say "while". */
const struct cause_info cause_info[CAUSE_COUNT] = {
    [CAUSE_NOT_PROBED] = {.label = "?", .phrase = "not probed"},
    [CAUSE_GAME] = {.key = "game",
                    .label = "game",
                    .phrase = "while the game's own threads worked",
                    .before_name = "while ",
                    .after_name = " worked",
                    .advice =
                        "The game itself was busy, perhaps loading or compiling shaders. Lower "
                        "view distance and crowds, and see whether a second visit is smoother."},
    [CAUSE_SHADER] =
        {.key = "shader",
         .label = "shader",
         .phrase = "while shaders compiled",
         .advice =
             "Shader stutter passes as the shader cache fills, so a second visit should be smooth. "
             "Keep the cache between runs, and let pre-caching finish before playing."},
    [CAUSE_STARVED] =
        {.key = "starved",
         .label = "CPU taken",
         .phrase = "while other work took the CPU",
         .before_name = "while ",
         .after_name = " took the CPU",
         .advice = "Close or pause the programs that take the CPU, or lower their priority."},
    [CAUSE_DISK] = {.key = "disk",
                    .label = "disk",
                    .phrase = "while reading the disk",
                    .advice = "Move the game to a faster drive, and pause downloads and backups."},
    [CAUSE_MEMORY] = {.key = "memory",
                      .label = "memory",
                      .phrase = "while the system was short of memory",
                      .advice = "Close other programs, or lower the textures."},
    [CAUSE_STOPPED] =
        {.key = "stopped",
         .label = "suspended",
         .phrase = "while the game was suspended",
         .advice = "Something stopped the process, such as Ctrl-Z, a debugger or a power saver."},
    [CAUSE_GPU] = {.key = "gpu",
                   .label = "GPU",
                   .phrase = "while the GPU was busier",
                   .advice = "Lower the effects, or the textures if video memory is full."},
    [CAUSE_WAITING] = {.key = "waiting",
                       .label = "waiting",
                       .phrase = "while the game waited",
                       .advice =
                           "The game slept or waited for something that the probe cannot see, "
                           "such as the GPU, the compositor or the network."},
    [CAUSE_UNCLEAR] = {.key = "unclear", .label = "unclear", .phrase = "unclear"},
};

/* A new name takes the place of the rarest. */
static void count_name(struct cause_tally *tally, const char *name, uint64_t count)
{
    size_t place = 0;

    for (size_t i = 0; i < CAUSE_NAMES_KEPT; i++) {
        if (strcmp(tally->names[i].name, name) == 0) {
            tally->names[i].count += count;
            return;
        }
        if (tally->names[i].count < tally->names[place].count)
            place = i;
    }
    text_format(tally->names[place].name, TASK_NAME_SIZE, "%s", name);
    tally->names[place].count = count;
}

void cause_tally_add(struct cause_tally *tally, const char *name, int64_t length_ns,
                     int64_t excess_ns)
{
    tally->count++;
    tally->total_ns += length_ns;
    tally->excess_ns += excess_ns;
    if (name[0] != '\0')
        count_name(tally, name, 1);
}

void cause_tally_merge(struct cause_tally *tally, const struct cause_tally *more)
{
    tally->count += more->count;
    tally->total_ns += more->total_ns;
    tally->excess_ns += more->excess_ns;
    for (size_t i = 0; i < CAUSE_NAMES_KEPT; i++)
        if (more->names[i].count > 0)
            count_name(tally, more->names[i].name, more->names[i].count);
}

const char *cause_tally_name(const struct cause_tally *tally, uint64_t *count)
{
    for (size_t i = 0; i < CAUSE_NAMES_KEPT; i++) {
        *count = tally->names[i].count;
        if (2 * *count > tally->count)
            return tally->names[i].name;
    }
    return NULL;
}
