/* What a thread's name says about its work. */
#ifndef FRAMETAIL_CORE_CAUSE_THREAD_NAMES_H
#define FRAMETAIL_CORE_CAUSE_THREAD_NAMES_H

#include "base/base.h"

bool thread_name_compiles_shaders(const char *name);
bool thread_name_renders_in_software(const char *name);
/* The threads of a job system spin while they wait, so their load proves nothing. */
bool thread_name_is_of_a_pool(const char *name);
/* Whether two names differ at most in a number at the end. */
bool thread_names_are_alike(const char *left, const char *right);

#endif
