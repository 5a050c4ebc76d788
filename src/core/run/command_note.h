/* The notes that say what a launch started. They hold no arguments, which may be secret. */
#ifndef FRAMETAIL_CORE_RUN_COMMAND_NOTE_H
#define FRAMETAIL_CORE_RUN_COMMAND_NOTE_H

#include "core/metadata.h"

/* The program's name, as a shell would take it. Release 1.1.0 stored the whole command. */
#define COMMAND_NOTE "Command"
/* A digest of the whole command. */
#define ARGUMENTS_NOTE "Arguments"

/* The text of the note for a program's path. */
void command_note_write(char text[NOTE_TEXT_SIZE], const char *program);
/* Cut a stored note down to its program. Doing that again changes nothing. */
void command_note_cut(char text[NOTE_TEXT_SIZE]);
/* False only if a launch with this stored note cannot have had this program in its folder's name.
 */
bool command_note_may_name(const char *text, const char *program);

/* Add a word as a shell would take it. */
void command_append_quoted(char *out, size_t size, const char *word);

#endif
