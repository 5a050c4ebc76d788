#include "core/roster.h"

#include <inttypes.h>
#include <string.h>

#include "core/text.h"

#define REVIEWS_TO_SWITCH 2
#define LEAST_RECENT_ROWS 10

/* Whether a name is this one, with or without ".exe" on either. */
static bool is_named(const char *process, const char *name)
{
    struct span a = span_of(process);
    struct span b = span_of(name);

    a.length -= span_ends_with(a, ".exe") ? 4 : 0;
    b.length -= span_ends_with(b, ".exe") ? 4 : 0;
    for (size_t i = 0; i < MIN(a.length, b.length); i++)
        if (to_lower(a.text[i]) != to_lower(b.text[i]))
            return false;
    return a.length == b.length;
}

/* Compositors, browsers, launchers, overlays and terminals present frames too. */
static bool is_background(const char *process)
{
    static const char *const names[] = {"dwm",
                                        "csrss",
                                        "explorer",
                                        "LogonUI",
                                        "ApplicationFrameHost",
                                        "ShellExperienceHost",
                                        "ShellHost",
                                        "StartMenuExperienceHost",
                                        "SearchHost",
                                        "SearchApp",
                                        "TextInputHost",
                                        "SystemSettings",
                                        "Taskmgr",
                                        "LockApp",
                                        "Widgets",
                                        "GameBar",
                                        "chrome",
                                        "chromium",
                                        "firefox",
                                        "msedge",
                                        "msedgewebview2",
                                        "opera",
                                        "brave",
                                        "vivaldi",
                                        "steam",
                                        "steamwebhelper",
                                        "EpicGamesLauncher",
                                        "EpicWebHelper",
                                        "Battle.net",
                                        "EADesktop",
                                        "Origin",
                                        "UbisoftConnect",
                                        "upc",
                                        "UplayWebCore",
                                        "GalaxyClient",
                                        "Riot Client",
                                        "RiotClientUx",
                                        "XboxPcApp",
                                        "Discord",
                                        "Spotify",
                                        "slack",
                                        "ms-teams",
                                        "Code",
                                        "devenv",
                                        "obs64",
                                        "NVIDIA Overlay",
                                        "NVIDIA Share",
                                        "NVIDIA app",
                                        "RadeonSoftware",
                                        "PresentMon",
                                        "PresentMonUI",
                                        "CapFrameX",
                                        "WindowsTerminal",
                                        "OpenConsole",
                                        "conhost",
                                        "alacritty",
                                        "wezterm-gui",
                                        "kitty",
                                        "gamescope",
                                        "Xwayland"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (to_lower(process[0]) == to_lower(names[i][0]) && is_named(process, names[i]))
            return true;
    return false;
}

static void classify(const struct roster *roster, struct stream *stream)
{
    char pid[24];

    text_format(pid, sizeof pid, "%" PRId64, stream->id.pid);
    stream->presence.is_background = is_background(stream->id.process);
    stream->presence.is_wanted =
        roster->wanted == NULL || is_named(stream->id.process, roster->wanted) ||
        (stream->id.pid != PID_UNKNOWN && strcmp(pid, roster->wanted) == 0) ||
        strcmp(stream->id.origin, roster->wanted) == 0;
}

enum measure { BY_ALL_ROWS, BY_RECENT_ROWS };

static bool outranks(const struct stream *a, const struct stream *b, enum measure measure)
{
    if (a->presence.is_background != b->presence.is_background)
        return b->presence.is_background;
    if (measure == BY_RECENT_ROWS)
        return a->presence.recent_rows > b->presence.recent_rows;
    return a->rows > b->rows;
}

static const struct stream *best(const struct roster *roster, enum measure measure)
{
    const struct stream *leader = NULL;

    for (size_t i = 0; i < roster->count; i++)
        if (roster->streams[i]->presence.is_wanted &&
            (leader == NULL || outranks(roster->streams[i], leader, measure)))
            leader = roster->streams[i];
    return leader;
}

const struct stream *roster_main(const struct roster *roster)
{
    return best(roster, BY_ALL_ROWS);
}

const struct stream *roster_find(const struct roster *roster, uint64_t key)
{
    for (size_t i = 0; i < roster->count; i++)
        if (roster->streams[i]->id.key == key)
            return roster->streams[i];
    return NULL;
}

const struct stream *roster_followed(const struct roster *roster)
{
    const struct stream *stream = roster_find(roster, roster->picked_key);

    if (stream == NULL)
        stream = roster_find(roster, roster->followed_key);
    return stream != NULL ? stream : roster_main(roster);
}

/* Once a second: follow another stream only when it has been far busier twice running. */
static void review(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        struct presence *presence = &roster->streams[i]->presence;
        presence->recent_rows =
            presence->recent_rows / 2 + (roster->streams[i]->rows - presence->rows_at_review);
        presence->rows_at_review = roster->streams[i]->rows;
    }
    const struct stream *followed = roster_find(roster, roster->followed_key);
    const struct stream *leader = best(roster, BY_RECENT_ROWS);
    if (leader == NULL)
        return;
    if (followed != NULL && followed->presence.is_background == leader->presence.is_background) {
        const bool outrun =
            leader->presence.recent_rows > 3 * followed->presence.recent_rows + LEAST_RECENT_ROWS;
        roster->outrun_reviews = outrun ? roster->outrun_reviews + 1 : 0;
        if (roster->outrun_reviews < REVIEWS_TO_SWITCH)
            return;
    }
    roster->followed_key = leader->id.key;
    roster->outrun_reviews = 0;
}

static void evict(struct roster *roster)
{
    const struct stream *sorted[STREAMS_MAX];
    const struct stream *main = roster_main(roster);
    const struct stream *followed = roster_followed(roster);
    size_t idlest = STREAMS_MAX;

    roster_sorted(roster, sorted);
    for (size_t i = 0; i < roster->count; i++) {
        const struct stream *stream = roster->streams[i];
        if (stream != main && stream != followed && stream != sorted[0] &&
            (idlest == STREAMS_MAX ||
             stream->presence.last_turn < roster->streams[idlest]->presence.last_turn))
            idlest = i;
    }
    if (idlest == STREAMS_MAX)
        return;
    roster->evicted_streams++;
    roster->evicted_rows += roster->streams[idlest]->rows;
    stream_free(roster->streams[idlest]);
    roster->streams[idlest] = roster->streams[--roster->count];
}

static bool is_placeholder(const char *process)
{
    return process[0] == '\0' || strcmp(process, "<unknown>") == 0 ||
           strcmp(process, "<error>") == 0;
}

struct stream *roster_admit(struct roster *roster, const struct stream_id *id,
                            const struct measuring *measuring)
{
    if (roster->latest >= roster->count || roster->streams[roster->latest]->id.key != id->key) {
        roster->latest = 0;
        while (roster->latest < roster->count && roster->streams[roster->latest]->id.key != id->key)
            roster->latest++;
    }
    if (roster->latest == roster->count) {
        if (roster->count == STREAMS_MAX)
            evict(roster);
        roster->latest = roster->count++;
        roster->streams[roster->latest] = stream_new(id, measuring);
        classify(roster, roster->streams[roster->latest]);
    }
    return roster->streams[roster->latest];
}

/* A silence is explained by the frames that arrive right after it, if they took that long. */
static void account_for_silence(struct presence *presence, bool is_first, int64_t step_ns,
                                int64_t arrived_ns)
{
    if (!is_first && arrived_ns - presence->arrived_ns > STALE_AFTER_NS) {
        presence->unexplained_ns += arrived_ns - presence->arrived_ns;
        presence->resumed_ns = arrived_ns;
    }
    if (presence->unexplained_ns > 0 && arrived_ns - presence->resumed_ns < NS_PER_S)
        presence->unexplained_ns = MAX(presence->unexplained_ns - step_ns, 0);
    presence->arrived_ns = arrived_ns;
}

void roster_touch(struct roster *roster, struct stream *stream, int64_t step_ns, int64_t arrived_ns)
{
    struct presence *presence = &stream->presence;
    const bool is_first = stream->rows == 1;

    /* A stream that starts or comes back is taken to end its frame at the log's present. */
    if (is_first || presence->offset_ns + stream->axis.now_ns < roster->clock_ns - STALE_AFTER_NS)
        presence->offset_ns = MAX(roster->clock_ns - stream->axis.now_ns, 0);
    if (is_first)
        presence->first_ns = presence->offset_ns;
    presence->last_ns = presence->offset_ns + stream->axis.now_ns;
    presence->last_turn = ++roster->turns;
    account_for_silence(presence, is_first, step_ns, arrived_ns);
    roster->clock_ns = MAX(roster->clock_ns, presence->last_ns);
    if (roster->clock_ns - roster->review_ns >= NS_PER_S) {
        roster->review_ns = roster->clock_ns;
        review(roster);
    }
}

static bool is_same_process(const struct stream_id *a, const struct stream_id *b)
{
    return is_placeholder(a->process) ? a->pid == b->pid : strcmp(a->process, b->process) == 0;
}

double roster_coverage(const struct roster *roster, const struct stream *stream)
{
    int64_t first_ns = stream->presence.first_ns;
    int64_t last_ns = stream->presence.last_ns;
    const int64_t own_ns = last_ns - first_ns;

    for (size_t i = 0; i < roster->count; i++) {
        const struct stream *other = roster->streams[i];
        if (is_same_process(&stream->id, &other->id)) {
            first_ns = MIN(first_ns, other->presence.first_ns);
            last_ns = MAX(last_ns, other->presence.last_ns);
        }
    }
    return last_ns > first_ns ? (double)own_ns / (double)(last_ns - first_ns) : 1;
}

void roster_sorted(const struct roster *roster, const struct stream *sorted[STREAMS_MAX])
{
    for (size_t i = 0; i < roster->count; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1]->rows < roster->streams[i]->rows; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = roster->streams[i];
    }
}

void roster_clear(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        stream_free(roster->streams[i]);
    *roster = (struct roster){.wanted = roster->wanted, .picked_key = roster->picked_key};
}
