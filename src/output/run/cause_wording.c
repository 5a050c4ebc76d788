#include "output/run/cause_wording.h"

#define THREADS_LISTED 4
#define ADVISED_CAUSES 2
/* Less is no reason to change anything: a game may stumble once at each of its menus. */
#define ADVISED_LEAST_HITCHES 5
#define ADVISED_LEAST_SHARE 0.01 /* of the time */
#define NOTABLE_SHARE 0.05

/* What the Vulkan layer timed. */
static void say_work(struct sentence *sentence, const struct cause *cause)
{
    const uint32_t pipelines = cause->clues[CLUE_PIPELINES];

    if (cause->kind != CAUSE_SHADER)
        SAY(*sentence, "while GPU memory was allocated");
    else if (pipelines == 0)
        SAY(*sentence, "while shaders were created");
    else
        SAY(*sentence, "while %s pipeline%s created", format_count(pipelines).text,
            pipelines == 1 ? " was" : "s were");
    SAY(*sentence, "%s%s, %s ms", cause->name[0] != '\0' ? " on " : "", cause->name,
        format_count(
            cause->clues[cause->kind == CAUSE_SHADER ? CLUE_CREATING_MS : CLUE_ALLOCATING_MS])
            .text);
}

struct sentence wording_cause(const struct cause *cause)
{
    const struct cause_info *info = &cause_info[cause->kind];
    struct sentence sentence = {""};

    if (cause_is_timed(cause))
        say_work(&sentence, cause);
    else if (cause->name[0] == '\0')
        SAY(sentence, "%s", info->phrase);
    else if (info->before_name != NULL)
        SAY(sentence, "%s%s%s", info->before_name, cause->name, info->after_name);
    else
        SAY(sentence, "%s (%s)", info->phrase, cause->name);
    return sentence;
}

struct short_text wording_cause_label(const struct hitch *hitch)
{
    const struct cause *cause = &hitch->cause;

    if (cause->kind == CAUSE_NOT_PROBED && hitch->slow_processor != PROCESSOR_UNKNOWN)
        return format_short("%s", processor_names[hitch->slow_processor]);
    return format_short("%s%s%s", cause_info[cause->kind].label, cause->name[0] != '\0' ? ": " : "",
                        cause->name);
}

struct sentence wording_clues(const struct cause *cause)
{
    static const struct {
        const char *before, *after;
    } words[CLUE_COUNT] = {
        [CLUE_RUN_MS] = {"ran +", " ms"},
        [CLUE_WAIT_MS] = {"waited +", " ms for a core"},
        [CLUE_OTHER_MS] = {"the other program ran +", " ms"},
        [CLUE_READ_KIB] = {"read +", " KiB"},
        [CLUE_FAULTS] = {"had +", " major page faults"},
        [CLUE_MEMORY_MS] = {"memory stalled +", " ms"},
        [CLUE_GPU_MS] = {"GPU busy +", " ms"},
        [CLUE_PIPELINES] = {"pipelines created: ", ""},
        [CLUE_CREATING_MS] = {"", " ms in creating pipelines and shaders"},
        [CLUE_ALLOCATING_MS] = {"", " ms in allocating and freeing"},
        [CLUE_CACHE_WRITES] = {"the shader cache was at work in ", " of the samples"},
    };
    struct sentence sentence = {""};

    for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
        if (cause->clues[clue] > 0)
            SAY(sentence, "%s%s%s%s", sentence.text[0] != '\0' ? ", " : "", words[clue].before,
                format_count(cause->clues[clue]).text, words[clue].after);
    return sentence;
}

/* The kinds that have hitches, most first. Returns how many. */
static size_t rank_causes(const struct hitches *hitches, enum cause_kind ranked[CAUSE_COUNT])
{
    size_t count = 0;

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++) {
        size_t place = count;

        if (hitches->causes[kind].count == 0)
            continue;
        for (; place > 0 && hitches->causes[ranked[place - 1]].count < hitches->causes[kind].count;
             place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = kind;
        count++;
    }
    return count;
}

static void say_tally(struct sentence *sentence, enum cause_kind kind,
                      const struct cause_tally *tally)
{
    const struct cause_info *info = &cause_info[kind];
    uint64_t named = 0;
    const char *name = info->before_name != NULL ? cause_tally_name(tally, &named) : NULL;

    SAY(*sentence, "%s ", format_count(tally->count).text);
    if (name != NULL && named == tally->count)
        SAY(*sentence, "%s%s%s", info->before_name, name, info->after_name);
    else if (name != NULL)
        SAY(*sentence, "%s (mostly %s)", info->phrase, name);
    else
        SAY(*sentence, "%s", info->phrase);
}

struct sentence wording_cause_summary(const struct hitches *hitches)
{
    enum cause_kind ranked[CAUSE_COUNT];
    const size_t count = rank_causes(hitches, ranked);
    struct sentence sentence = {""};

    if (count == 0)
        return sentence;
    SAY(sentence, "%s hitch%s: ", format_count(hitches->count).text,
        hitches->count == 1 ? "" : "es");
    for (size_t i = 0; i < count; i++) {
        SAY(sentence, "%s", i > 0 ? ", " : "");
        say_tally(&sentence, ranked[i], &hitches->causes[ranked[i]]);
    }
    if (hitches_not_probed(hitches) > 0)
        SAY(sentence, ", %s %s", format_count(hitches_not_probed(hitches)).text,
            cause_info[CAUSE_NOT_PROBED].phrase);
    return sentence;
}

struct sentence wording_cause_advice(const struct hitches *hitches, int64_t length_ns)
{
    enum cause_kind ranked[CAUSE_COUNT];
    const size_t count = rank_causes(hitches, ranked);
    struct sentence sentence = {""};

    for (size_t i = 0, advised = 0; i < count && advised < ADVISED_CAUSES; i++) {
        const struct cause_tally *tally = &hitches->causes[ranked[i]];
        const bool is_frequent =
            tally->count >= ADVISED_LEAST_HITCHES && 10 * tally->count >= hitches->count;

        if (cause_info[ranked[i]].advice != NULL &&
            (is_frequent || (double)tally->total_ns >= ADVISED_LEAST_SHARE * (double)length_ns))
            SAY(sentence, "%s%s", advised++ > 0 ? " " : "", cause_info[ranked[i]].advice);
    }
    return sentence;
}

struct sentence wording_thread_loads(const struct snapshot *snapshot)
{
    const struct load_history *loads = snapshot->loads;
    struct sentence sentence = {""};

    if (loads == NULL || loads->counted == 0)
        return sentence;
    for (size_t i = 0; i < THREADS_LISTED && loads->threads[i].run_pct > 0; i++) {
        const double wait_share = load_history_share(loads, loads->threads[i].wait_pct);

        SAY(sentence, "%s%s %s", i > 0 ? ", " : "", loads->threads[i].name,
            format_share(load_history_share(loads, loads->threads[i].run_pct)).text);
        if (wait_share >= NOTABLE_SHARE)
            SAY(sentence, " (and %s waiting for a core)", format_share(wait_share).text);
    }
    if (load_history_share(loads, loads->others[0].run_pct) >= NOTABLE_SHARE)
        SAY(sentence, "%sbusiest other program: %s %s", sentence.text[0] != '\0' ? "; " : "",
            loads->others[0].name,
            format_share(load_history_share(loads, loads->others[0].run_pct)).text);
    return sentence;
}
