/* What a session prints without a dashboard, and what it comes to in the end. */
#ifndef FRAMETAIL_CMD_OUTCOME_H
#define FRAMETAIL_CMD_OUTCOME_H

#include "cmd/session.h"

/* Print a line if one is due, and any news on standard error. */
void outcome_print_progress(struct session *session, const struct feed *feed);
/* Judge the requirements, print the last figures unless the terminal is gone, and give the status.
 */
enum status outcome_conclude(const struct session *session, struct reading reading, bool can_print);

#endif
