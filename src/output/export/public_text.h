/* Text for a page that others will read. What has been replaced is remembered until the program
 * ends, so that two things never get one name. Only one thread may use this. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_PUBLIC_TEXT_H
#define FRAMETAIL_OUTPUT_EXPORT_PUBLIC_TEXT_H

#include "base/base.h"

/* Also hide the owner of any home folder in this path. */
void public_text_learn(const char *path);

/* Copy a text, with a path's last name in place of the path, and stand-ins for users, hosts and
 * addresses. */
void public_text(char *out, size_t size, const char *text);

#endif
