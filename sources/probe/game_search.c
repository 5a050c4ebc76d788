/* A game is a process that keeps a core at work, can draw, and is no part of the desktop. */
#include "sources/probe/game_search.h"

#include <stdlib.h>
#include <string.h>

#include "core/run/process_name.h"
#include "os/proc.h"
#include "sources/probe/writer.h"

#define LOOK_EVERY_NS (2 * NS_PER_S)
#define BUSY_LEAST_SHARE 0.03 /* of a core */
/* A game may load its graphics late, so a busy process is looked into again. */
#define JUDGED_FOR_NS (10 * NS_PER_S)

struct seen_process {
    int32_t pid;
    int64_t run_ns;
    int64_t judged_ns; /* when it was found to be no game; else 0 */
};

/*
 * Display servers, compositors, video players and desktop programs draw too. Games and emulators
 * may use the desktop's toolkits, but then as a rule also a library for games.
 */
static bool is_of_desktop(int32_t pid)
{
    static const char *const never_in_games[] = {"/libXfont", "/libinput.", "/libass.", NULL};
    static const char *const toolkits[] = {"/libgtk", "/libQt", NULL};
    static const char *const for_games[] = {"/libSDL", "/libopenal", "/wine/", NULL};

    return proc_maps_any(pid, never_in_games) ||
           (proc_maps_any(pid, toolkits) && !proc_maps_any(pid, for_games));
}

/* Steam compiles shaders with the first, and gamescope draws its overlay with the second. */
static bool only_serves_games(const char *name)
{
    return strcmp(name, "fossilize_replay") == 0 || strcmp(name, "mangoapp") == 0;
}

static bool take_if_game(struct game_search *search, int32_t pid, bool (*may_be_game)(int32_t pid))
{
    char name[NAME_SIZE] = "";

    if (!may_be_game(pid) || !writer_can_draw(pid) || is_of_desktop(pid))
        return false;
    writer_name_program(pid, name);
    if (name[0] == '\0' || process_name_is_background(name) || only_serves_games(name))
        return false;
    search->pid = pid;
    memcpy(search->name, name, sizeof search->name);
    return true;
}

void game_search_tick(struct game_search *search, bool (*may_be_game)(int32_t pid), int64_t now_ns)
{
    const int64_t span_ns = now_ns - search->looked_ns;

    if (!proc_exists() || (search->looked_ns != 0 && span_ns < LOOK_EVERY_NS))
        return;

    const struct proc_ids pids = proc_list("/proc");
    struct seen_process *seen = memory_new(pids.count, sizeof *seen);
    const struct game_search before = *search;
    double most_share = BUSY_LEAST_SHARE;

    search->pid = 0;
    for (size_t i = 0, old = 0; i < pids.count; i++) {
        seen[i] = (struct seen_process){pids.items[i], proc_run_ns(pids.items[i]), 0};
        while (old < search->count && search->seen[old].pid < seen[i].pid)
            old++;
        if (old == search->count || search->seen[old].pid != seen[i].pid)
            continue;
        seen[i].judged_ns = search->seen[old].judged_ns;

        const double share = (double)(seen[i].run_ns - search->seen[old].run_ns) / (double)span_ns;
        if (share < most_share ||
            (seen[i].judged_ns != 0 && now_ns - seen[i].judged_ns < JUDGED_FOR_NS))
            continue;
        /* Reading a game's mappings holds it up, so one that was found is not looked into again. */
        if (seen[i].pid == before.pid) {
            search->pid = before.pid;
            memcpy(search->name, before.name, sizeof search->name);
        }
        if (seen[i].pid == before.pid || take_if_game(search, seen[i].pid, may_be_game))
            most_share = share;
        else
            seen[i].judged_ns = now_ns;
    }
    free(search->seen);
    free(pids.items);
    search->seen = seen;
    search->count = pids.count;
    search->looked_ns = now_ns;
}

void game_search_stop(struct game_search *search)
{
    free(search->seen);
    *search = (struct game_search){0};
}
