#include "options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char **options;

bool options_set(char **words, const char *usage)
{
    options = words;
    for (; *words != NULL; words++) {
        char name[64];

        snprintf(name, sizeof name, " %.*s", (int)strcspn(*words, "=") + 1, *words);
        if (strchr(name, '=') == NULL || strstr(usage, name) == NULL)
            return false;
    }
    return true;
}

const char *option_text(const char *name, const char *otherwise)
{
    const size_t length = strlen(name);

    for (char **word = options; *word != NULL; word++) {
        if (strncmp(*word, name, length) == 0 && (*word)[length] == '=')
            otherwise = *word + length + 1;
    }
    return otherwise;
}

double option_number(const char *name, double otherwise)
{
    const char *text = option_text(name, NULL);

    return text != NULL ? strtod(text, NULL) : otherwise;
}

unsigned option_count(const char *name, unsigned least, unsigned most)
{
    const double count = option_number(name, least);

    if (!(count >= least && count <= most))
        fail(name);
    return (unsigned)count;
}

double now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void sleep_until(double ms)
{
    const time_t s = (time_t)(ms / 1e3);
    const struct timespec until = {s, (long)((ms - (double)s * 1e3) * 1e6)};

    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

void fail(const char *what)
{
    fprintf(stderr, "game: failed: %s\n", what);
    _exit(1);
}
