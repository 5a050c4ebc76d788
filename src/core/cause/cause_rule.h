/* The rule that names what was going on during one hitch. */
#ifndef FRAMETAIL_CORE_CAUSE_CAUSE_RULE_H
#define FRAMETAIL_CORE_CAUSE_CAUSE_RULE_H

#include "core/cause/findings.h"

struct cause cause_judge(const struct hitch_samples *around);

#endif
