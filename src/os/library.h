/* Shared libraries that are loaded only if they are there. They stay loaded. */
#ifndef FRAMETAIL_OS_LIBRARY_H
#define FRAMETAIL_OS_LIBRARY_H

struct library;

/* Cast it to its own type. */
typedef void (*library_function)(void);

/* NULL if the system has none of that name, and always in a static program. */
struct library *library_open(const char *name);
/* NULL if it has none of that name. */
library_function library_find(struct library *library, const char *name);
/* A thread is stuck in a library. Have the program end without running libraries' exit code, which
 * could wait for that thread. */
void library_skip_exit_code(void);

#endif
