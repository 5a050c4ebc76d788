#include "batch/name_filter.h"

#include "base/text.h"
#include "os/names.h"

#define NAMES_LISTED 20

bool pattern_takes(const char *pattern, const char *name)
{
    return span_equals_ignoring_case(span_of(name), pattern) || name_matches(pattern, name);
}

static bool any_takes(struct name_sieve *sieve, const struct strings *patterns, const char *name)
{
    bool is_taken = false;

    for (size_t i = 0; name[0] != '\0' && i < patterns->count; i++) {
        if (!pattern_takes(patterns->items[i], name))
            continue;
        strings_add_once(&sieve->matched, patterns->items[i]);
        is_taken = true;
    }
    return is_taken;
}

bool *name_sieve_apply(struct name_sieve *sieve, const struct strings *names, const char *spared)
{
    bool *stays = memory_new(names->count, sizeof *stays);
    bool is_narrowed = false;

    for (size_t i = 0; i < names->count; i++) {
        stays[i] = any_takes(sieve, &sieve->filter->only, names->items[i]);
        is_narrowed |= stays[i];
        if (names->items[i][0] != '\0' && sieve->seen.count <= NAMES_LISTED)
            strings_add_once(&sieve->seen, names->items[i]);
    }
    for (size_t i = 0; i < names->count; i++) {
        stays[i] |= !is_narrowed ||
                    (spared != NULL && span_equals_ignoring_case(span_of(names->items[i]), spared));
        stays[i] &= !any_takes(sieve, &sieve->filter->excluded, names->items[i]);
    }
    return stays;
}

static bool check_matched(const struct name_sieve *sieve, const char *option,
                          const struct strings *patterns, struct error *error)
{
    for (size_t i = 0; i < patterns->count; i++) {
        if (strings_find(&sieve->matched, patterns->items[i]) < sieve->matched.count)
            continue;
        error_set(error, "--%s %s matches no name", option, patterns->items[i]);
        for (size_t k = 0; k < MIN(sieve->seen.count, NAMES_LISTED); k++)
            text_append(error->message, sizeof error->message, "%s \"%s\"",
                        k > 0 ? "," : "; there are", sieve->seen.items[k]);
        if (sieve->seen.count > NAMES_LISTED)
            text_append(error->message, sizeof error->message, " and more");
        return false;
    }
    return true;
}

bool name_sieve_end(struct name_sieve *sieve, struct error *error)
{
    const bool have_all_matched = check_matched(sieve, "only", &sieve->filter->only, error) &&
                                  check_matched(sieve, "exclude", &sieve->filter->excluded, error);

    strings_free(&sieve->matched);
    strings_free(&sieve->seen);
    return have_all_matched;
}
