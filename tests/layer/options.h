/* The scripted game's NAME=VALUE options, its clock, and how it gives up. */
#ifndef FRAMETAIL_TESTS_LAYER_OPTIONS_H
#define FRAMETAIL_TESTS_LAYER_OPTIONS_H

#include <stdbool.h>

/* False if one of the words is not an option that the usage names. */
bool options_set(char **words, const char *usage);
const char *option_text(const char *name, const char *otherwise);
double option_number(const char *name, double otherwise);
/* A whole number from `least` to `most`; `least` if it is not given. */
unsigned option_count(const char *name, unsigned least, unsigned most);

double now_ms(void);
void sleep_until(double ms);
_Noreturn void fail(const char *what);

#endif
