/* Requirements as test cases, in the XML that CI systems read. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JUNIT_H
#define FRAMETAIL_OUTPUT_EXPORT_JUNIT_H

#include "core/gate/gate.h"
#include "output/wording.h"

struct junit_case {
    struct sentence subject, name, finding; /* the first two do not change with the measurement */
    enum status status;
};

/* All zeros has no cases. */
struct junit {
    struct junit_case *cases;
    size_t count, capacity;
};

/* Any status but a pass or a failure is an error. */
void junit_add(struct junit *junit, const char *subject, const char *name, enum status status,
               const char *finding);
void junit_add_gate(struct junit *junit, const char *subject, const struct gate_result *result);
/* Write the cases, unless the path is NULL, and free them. */
bool junit_finish(struct junit *junit, const char *path, bool force, struct error *error);

#endif
