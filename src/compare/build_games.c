#include "compare/build_games.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text_index.h"
#include "core/run/process_name.h"

#define REPEATS_MOST_RATIO 1.1

/* A run that has figures. */
struct member {
    struct build_run *run;
    size_t build;
    size_t program;
    struct strings names;      /* those of its path */
    char label[RUN_NAME_SIZE]; /* those that tell runs apart in several builds */
};

/* In the order of their builds. */
struct members {
    struct member *items;
    size_t count, capacity;
};

static struct members list_members(const struct builds *builds)
{
    struct members members = {0};

    for (size_t i = 0; i < builds->count; i++) {
        for (struct build_run *run = builds->items[i].runs;
             run < builds->items[i].runs + builds->items[i].run_count; run++) {
            struct member member = {.run = run, .build = i};

            if (run->part_count == 0)
                continue;
            for (const char *rest = run->place; *rest != '\0'; rest += strspn(rest, "/")) {
                text_format(member.label, sizeof member.label, "%.*s", (int)strcspn(rest, "/"),
                            rest);
                strings_add_once(&member.names, member.label);
                rest += strcspn(rest, "/");
            }
            member.label[0] = '\0';
            members.items =
                memory_grow(members.items, members.count, &members.capacity, sizeof member);
            members.items[members.count++] = member;
        }
    }
    return members;
}

static size_t add_program(struct strings *programs, const char *name)
{
    for (size_t i = 0; i < programs->count; i++)
        if (process_name_is(programs->items[i], name))
            return i;
    strings_add(programs, name);
    return programs->count - 1;
}

static bool has_recurring_program(const struct members *members)
{
    struct text_index programs = {0};
    size_t earlier = 0; /* so many of them are of earlier builds */
    bool recurs = false;

    for (size_t i = 0; !recurs && i < members->count; i++) {
        const struct member *member = &members->items[i];
        struct span name = span_of(member->run->program);
        char plain[NOTE_TEXT_SIZE] = "";

        if (i > 0 && member[-1].build != member->build)
            earlier = programs.texts.count;
        name.length -= span_ends_with(name, ".exe") ? strlen(".exe") : 0;
        for (size_t k = 0; k < MIN(name.length, sizeof plain - 1); k++)
            plain[k] = to_lower(name.text[k]);
        recurs = text_index_add(&programs, plain) < earlier && member->run->program[0] != '\0';
    }
    text_index_free(&programs);
    return recurs;
}

/* A program that has another name in each build goes by the first word of that name. */
static struct strings name_programs(struct members *members)
{
    const bool keeps_names = members->items[0].build == members->items[members->count - 1].build ||
                             has_recurring_program(members);
    struct strings programs = {0};

    for (struct member *member = members->items; member < members->items + members->count;
         member++) {
        const char *whole = member->run->program;
        char name[NAME_SIZE];

        text_format(name, sizeof name, "%.*s",
                    (int)(keeps_names ? strlen(whole) : strcspn(whole, "0123456789-_. ")), whole);
        member->program = add_program(&programs, name);
    }
    return programs;
}

/* The first member of its build. */
static const struct member *first_beside(const struct members *members, const struct member *member)
{
    while (member > members->items && member[-1].build == member->build)
        member--;
    return member;
}

static bool is_beside(const struct members *members, const struct member *member,
                      const struct member *other)
{
    return other < members->items + members->count && other->build == member->build;
}

/* Whether a run of the same build and program lacks this name in its path. */
static bool tells_apart(const struct members *members, const struct member *member,
                        const char *name)
{
    for (const struct member *other = first_beside(members, member);
         is_beside(members, member, other); other++)
        if (other->program == member->program &&
            strings_find(&other->names, name) == other->names.count)
            return true;
    return false;
}

/* A date or a hash tells runs apart in one build only. */
static void label_members(struct members *members)
{
    struct text_index once = {0}, twice = {0}, in_build = {0};

    for (const struct member *member = members->items; member < members->items + members->count;
         member++) {
        if (member > members->items && member[-1].build != member->build)
            text_index_free(&in_build);
        for (size_t i = 0; i < member->names.count; i++) {
            const char *name = member->names.items[i];

            if (text_index_has(&in_build, name) || !tells_apart(members, member, name))
                continue;
            text_index_add(&in_build, name);
            text_index_add(text_index_has(&once, name) ? &twice : &once, name);
        }
    }
    for (struct member *member = members->items; member < members->items + members->count; member++)
        for (size_t i = 0; i < member->names.count; i++)
            if (text_index_has(&twice, member->names.items[i]))
                text_append(member->label, sizeof member->label, "%s%s",
                            member->label[0] != '\0' ? " " : "", member->names.items[i]);
    text_index_free(&once);
    text_index_free(&twice);
    text_index_free(&in_build);
}

static bool differ_in_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || *a == '\0')
            return *a != *b;
    }
}

/* Whether most pairs of a program's runs that have different labels in one build are different
 * tests. */
static bool has_several_tests(const struct members *members, size_t program)
{
    size_t pairs = 0, unlike = 0;

    for (const struct member *member = members->items; member < members->items + members->count;
         member++) {
        for (const struct member *other = member + 1;
             member->program == program && is_beside(members, member, other); other++) {
            if (other->program != program || strcmp(member->label, other->label) == 0)
                continue;
            pairs++;
            unlike +=
                differ_in_letters(member->label, other->label) ||
                fabs(log(member->run->parts->values[METRIC_AVG_FPS] /
                         other->run->parts->values[METRIC_AVG_FPS])) > log(REPEATS_MOST_RATIO);
        }
    }
    return 2 * unlike > pairs;
}

/* A log that could not be read is of the game that had its path in another build, if any had. */
static void name_failures(struct builds *builds, const struct members *members)
{
    for (struct build *build = builds->items; build < builds->items + builds->count; build++) {
        for (struct build_run *run = build->runs; run < build->runs + build->run_count; run++) {
            for (size_t i = members->count; run->game == NULL && run->place[0] != '\0' && i-- > 0;)
                if (strcmp(members->items[i].run->place, run->place) == 0)
                    run->game = text_copy(members->items[i].run->game);
            if (run->game == NULL)
                run->game = text_copy("");
        }
    }
}

static void name_members(struct members *members)
{
    struct strings programs = name_programs(members);

    label_members(members);
    for (size_t program = 0; program < programs.count; program++) {
        const bool is_split = has_several_tests(members, program);

        for (const struct member *member = members->items; member < members->items + members->count;
             member++) {
            const char *label = is_split ? member->label : "";
            const char *name =
                programs.count > 1 || label[0] == '\0' ? programs.items[program] : "";
            char game[RUN_NAME_SIZE];

            if (member->program != program)
                continue;
            text_format(game, sizeof game, "%s%s%s", name,
                        name[0] != '\0' && label[0] != '\0' ? " " : "", label);
            member->run->game = text_copy(game);
        }
    }
    strings_free(&programs);
}

void build_games_name(struct builds *builds)
{
    struct members members = list_members(builds);

    if (members.count > 0)
        name_members(&members);
    name_failures(builds, &members);
    for (size_t i = 0; i < members.count; i++)
        strings_free(&members.items[i].names);
    free(members.items);
}
