/* How any log may declare a section: by a column called scene or section, or a "# mark" line. */
#ifndef FRAMETAIL_SOURCES_DECODE_SCENES_H
#define FRAMETAIL_SOURCES_DECODE_SCENES_H

#include "core/section/section.h"
#include "sources/decode/header.h"

struct scene_column {
    int column; /* or NO_COLUMN */
    const char *title;
    uint64_t cell_hash;           /* of the row before */
    char name[SECTION_NAME_SIZE]; /* of the present scene */
};

void scene_column_start(struct scene_column *scenes, const struct header *header);
/* True if the row begins another scene. An empty cell, or a time, goes on with the present one. */
bool scene_column_read(struct scene_column *scenes, const struct row *row);

/* Whether a line is "# mark NAME". The name may be empty. */
bool scene_read_mark(struct span text, char name[SECTION_NAME_SIZE]);

/* A name as it is kept. A whole number gets a word in front, since --section takes numbers too. */
void scene_name(char name[SECTION_NAME_SIZE], const char *word, struct span text);

#endif
